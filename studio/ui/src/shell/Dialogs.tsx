import { type FormEvent, type ReactNode, useState } from "react";
import { call, messageOf } from "../api/client";
import { Button } from "../parts/Button";
import { Spinner } from "../parts/Empty";
import { attempt, put, useStudio } from "../state/store";
import { createRecipe, loadUrl, openFolder } from "../state/workspace";
import { shortcuts } from "./keys";

const close = () => put({ dialog: null });

interface Props {
  title: string;
  action?: string;
  submit?: (text: (name: string) => string) => Promise<unknown>;
  children: ReactNode;
}

function Dialog({ title, action, submit, children }: Props) {
  const [{ busy, problem }, setState] = useState({ busy: false, problem: "" });
  const send = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    setState({ busy: true, problem: "" });
    submit?.((name) => String(data.get(name)).trim()).then(close, (error) =>
      setState({ busy: false, problem: messageOf(error) }),
    );
  };
  return (
    <dialog ref={(dialog) => void (dialog?.open || dialog?.showModal())} onClose={close} aria-label={title}>
      <form onSubmit={send}>
        <h2>{title}</h2>
        {children}
        {problem && <p className="problem">{problem}</p>}
        <footer>
          {busy && <Spinner />}
          <Button onClick={close}>{action ? "Cancel" : "Close"}</Button>
          {action && (
            <Button type="submit" look="primary" disabled={busy}>
              {action}
            </Button>
          )}
        </footer>
      </form>
    </dialog>
  );
}

const NewRecipe = () => (
  <Dialog
    title="New recipe"
    action="Create"
    submit={(text) => createRecipe({ id: text("id"), url: text("url"), document: false })}
  >
    <label>
      Id <small>lower-case letters, digits and hyphens</small>
      <input name="id" required pattern="[a-z0-9][a-z0-9\-]*" placeholder="supplier-prices" />
    </label>
    <label>
      Start URL <small>optional</small>
      <input name="url" type="url" placeholder="https://example.com" />
    </label>
  </Dialog>
);

const LoadUrl = () => (
  <Dialog title="Load a web page" action="Load" submit={(text) => loadUrl(text("url"))}>
    <label>
      Address <small>of a page, or of a document</small>
      <input name="url" type="url" required placeholder="https://" />
    </label>
  </Dialog>
);

function OpenFolder() {
  const workspace = useStudio((state) => state.workspace);
  const browse = async () => {
    const { path } = await call<{ path: string }>("folder/choose");
    if (path) await openFolder(path).then(close);
  };
  return (
    <Dialog title="Open folder" action="Open" submit={(text) => openFolder(text("path"))}>
      <label>
        Path
        <input name="path" required defaultValue={workspace?.folder} />
      </label>
      {workspace?.hasDialog && <Button onClick={() => attempt(browse())}>Browse…</Button>}
    </Dialog>
  );
}

function Keys() {
  const more = [
    { keys: "Enter", does: "Add the staged pick" },
    { keys: "Alt+↑ ↓", does: "Move the focused step" },
    { keys: "Shift+click", does: "Extend the selection" },
  ];
  return (
    <Dialog title="Keyboard shortcuts">
      {[...more, ...shortcuts].map(({ keys, does }) => (
        <p key={keys} className="shortcut">
          {does} <kbd>{keys.replace("Mod", navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl")}</kbd>
        </p>
      ))}
    </Dialog>
  );
}

export function Dialogs() {
  const dialog = useStudio((state) => state.dialog);
  const Shown = dialog && { new: NewRecipe, url: LoadUrl, folder: OpenFolder, keys: Keys }[dialog];
  return Shown && <Shown />;
}

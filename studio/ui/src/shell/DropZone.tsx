import { FileUp } from "lucide-react";
import { useEffect, useState } from "react";
import { attempt } from "../state/store";
import { loadFiles } from "../state/workspace";

export const chooseFiles = () => document.getElementById("files")?.click();

const holdsFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");

/** Makes the whole window take dropped files. */
export function DropZone() {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!holdsFiles(event)) return;
          event.preventDefault();
          handle(event);
        },
        listening,
      );
    on("dragover", () => setOver(true));
    on("dragleave", (event) => setOver(event.relatedTarget !== null));
    on("drop", (event) => {
      setOver(false);
      void attempt(loadFiles([...(event.dataTransfer?.files ?? [])]));
    });
    return () => listening.abort();
  }, []);
  return (
    <>
      <input
        id="files"
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          void attempt(loadFiles([...(target.files ?? [])]));
          target.value = "";
        }}
      />
      {over && (
        <div className="dropzone">
          <FileUp size={32} /> Drop to copy into the folder
        </div>
      )}
    </>
  );
}

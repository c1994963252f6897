import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { password, shop } from "./shop";
import { executablePath, openStudio, scratch, serve } from "./studio";

test("a recorded login works from the command line, and its password is in no file", async (t) => {
  // Studio records in a browser that this test can reach too, to act as the user.
  const profile = scratch(t);
  const own = await chromium.launchPersistentContext(profile, { executablePath, args: ["--remote-debugging-port=0"] });
  const endpoint = `http://127.0.0.1:${readFileSync(join(profile, "DevToolsActivePort"), "utf8").split("\n")[0]}`;
  const allowed = ["--allow-env", "USER_PASSWORD"];
  const site = await serve(t, shop);
  try {
    const studio = await openStudio(t, {
      flags: [...allowed, "--browser-cdp-url", endpoint],
      env: { USER_PASSWORD: password },
    });
    await studio.loadUrl(`${site}/account`);
    await studio.frame.getByText("Sign in").waitFor();
    await studio.button("Record").click();
    await studio.text("Act in the window");

    const user = await chromium.connectOverCDP(endpoint);
    const window = user
      .contexts()
      .flatMap((context) => context.pages())
      .find((page) => page.url().startsWith(site));
    assert.ok(window);
    await window.locator("[name=user]").pressSequentially("ana");
    await window.locator("[name=userPassword]").pressSequentially(password);
    await window.getByText("Sign in").click();
    await window.getByText("1,250.75").waitFor();
    await user.close();

    await studio.page.locator(".recording li", { hasText: "Click" }).waitFor();
    await studio.button("Stop recording").click();
    await studio.button("Make this the login").click();
    await studio.frame.getByText("1,250.75").click();
    await studio.add();
    assert.deepEqual(await studio.recordsLikeTheCli(...allowed), [{ balance: 1250.75 }]);
    const written = readdirSync(studio.folder).map(studio.read).join();
    assert.ok(written.includes("{{env.USER_PASSWORD}}") && !written.includes(password));
  } finally {
    await own.close();
  }
});

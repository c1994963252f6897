// Times how soon a large PDF or sheet shows, and how evenly it scrolls: npm run bench -- FILE…

import { basename } from "node:path";
import { test } from "node:test";
import { openStudio, scratch } from "./studio";

for (const file of process.argv.slice(2)) {
  test(basename(file), async (t) => {
    const studio = await openStudio(t, { folder: scratch(t, [file]) });
    await studio.page.waitForTimeout(1500); // as long as it takes to choose a file
    const timing = await studio.button(basename(file)).evaluate(async (button: HTMLElement) => {
      const began = performance.now();
      button.click();
      while (!document.querySelector(".picture canvas, .cell span:not(:empty)"))
        await new Promise<number>(requestAnimationFrame);
      const shownMs = performance.now() - began;
      await new Promise((resolve) => setTimeout(resolve, 3000));
      const lengths: number[] = [];
      for (let last = await new Promise<number>(requestAnimationFrame); lengths.length < 300; ) {
        document.querySelector(".stage .scroll")?.scrollBy(0, 60);
        const now = await new Promise<number>(requestAnimationFrame);
        lengths.push(now - last);
        last = now;
      }
      lengths.sort((a, b) => a - b);
      return { shownMs, medianFrameMs: lengths[150], slowFrameMs: lengths[285] };
    });
    t.diagnostic(JSON.stringify(timing));
  });
}

// Times how soon a large PDF or sheet shows, and how evenly it scrolls: npm run bench -- FILE…

import { basename } from "node:path";
import { test } from "node:test";
import { openStudio, scratch } from "./studio";

for (const file of process.argv.slice(2)) {
  test(basename(file), async (t) => {
    const studio = await openStudio(t, { folder: scratch(t, [file]) });
    const timing = await studio.button(basename(file)).evaluate(async (button: HTMLElement) => {
      const frames = { next: () => new Promise<number>(requestAnimationFrame) };
      const began = performance.now();
      button.click();
      while (!document.querySelector(".picture canvas, .cell span:not(:empty)")) await frames.next();
      const shownMs = performance.now() - began;
      await new Promise((resolve) => setTimeout(resolve, 3000));
      const lengths: number[] = [];
      for (let last = await frames.next(); lengths.length < 300; ) {
        document.querySelector(".stage .scroll")?.scrollBy(0, 60);
        const now = await frames.next();
        lengths.push(now - last);
        last = now;
      }
      lengths.sort((a, b) => a - b);
      return { shownMs, medianFrameMs: lengths[150], slowFrameMs: lengths[285] };
    });
    t.diagnostic(JSON.stringify(timing));
  });
}

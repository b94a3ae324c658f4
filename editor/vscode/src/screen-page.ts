// The script of the screen panel's page.

export type ScreenSource = "memory" | "video";

/** The body of the response to `wick/screen`. */
export interface Screen {
  png: string;
  width: number;
  height: number;
  frame: number;
}

declare function acquireVsCodeApi(): { postMessage(message: string): void };

const editor = acquireVsCodeApi();
const select = document.querySelector("select")!;
const caption = document.querySelector("output")!;
const image = document.querySelector("img")!;

// A string is the reason why there is no picture.
window.addEventListener("message", ({ data }: MessageEvent<Screen | string>) => {
  caption.textContent = typeof data === "string" ? data : `Frame ${data.frame}`;
  if (typeof data === "string") return;
  image.src = `data:image/png;base64,${data.png}`;
  image.hidden = false;
});
select.addEventListener("change", () => editor.postMessage(select.value));
editor.postMessage(select.value);

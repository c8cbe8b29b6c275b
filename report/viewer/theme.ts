import { button } from "./dom.ts";

const KEY = "isrcheck-theme";

/** A browser may refuse storage to a local file. The theme then lasts until the page is left. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

/** Applies the theme that the reader last chose, and gives the button that switches it. */
export function themeButton(): HTMLElement {
  const { dataset } = document.documentElement;
  withStorage((storage) => {
    dataset.theme = storage.getItem(KEY) ?? "";
  });
  function switchTheme(): void {
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    const theme = dark ? "light" : "dark";
    dataset.theme = theme;
    withStorage((storage) => storage.setItem(KEY, theme));
  }
  return button("theme", switchTheme, "◐ Theme");
}

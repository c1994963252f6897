const key = "ocw-doc-theme";

/** Follows the system until the user chooses. */
export function applyTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  document.documentElement.dataset.theme = localStorage.getItem(key) ?? (system.matches ? "dark" : "light");
  system.onchange = applyTheme;
}

export function switchTheme() {
  localStorage.setItem(key, document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  applyTheme();
}

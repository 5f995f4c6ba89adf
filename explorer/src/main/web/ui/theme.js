import { Cell } from "../api/cell.js";
import { keep, recall } from "../api/storage.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (system.matches ? "dark" : "light");

/** "light" or "dark": the system's, unless the user chose the other. */
export const theme = new Cell(recall("theme") ?? systemTheme());

const apply = () => (document.documentElement.dataset.theme = theme.get());
apply();
theme.listen(apply);
system.addEventListener("change", () => theme.set(recall("theme") ?? systemTheme()));

export function switchTheme() {
  const other = theme.get() === "dark" ? "light" : "dark";
  keep("theme", other === systemTheme() ? null : other);
  theme.set(other);
}

// What a user does, by the names that a screen reader would give.

export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const field = (within, label) => within.getByLabel(label, { exact: true });
export const dialog = (page) => page.getByRole('dialog');
export const editor = (page) => page.getByRole('textbox', { name: /^(Text of .*|SQL)$/ });
export const node = (page, name) => page.getByRole('group', { name, exact: true });

/** Until its link is marked, the view before it is still there, with an editor and buttons of its own. */
export async function showView(page, name) {
  const link = page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name });
  await link.click();
  await link.and(page.locator('[aria-current=page]')).waitFor();
}

export async function openFile(page, path) {
  await page.getByRole('navigation', { name: 'Files' }).getByTitle(path, { exact: true }).click();
  await page.getByRole('textbox', { name: `Text of ${path}` }).waitFor();
}

export async function replaceText(page, text) {
  await editor(page).press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

export async function save(page) {
  await page.keyboard.press('ControlOrMeta+s');
  await button(page, 'Saved').waitFor();
}

/** Presses a dialog's button, and waits for the dialog to go. */
export async function submit(page, action) {
  await button(dialog(page), action).click();
  await dialog(page).waitFor({ state: 'detached' });
}

/** The browser tells the page of an Escape only with its next frame. */
export async function dismiss(page) {
  await page.keyboard.press('Escape');
  await page.locator('dialog').waitFor({ state: 'detached' });
}

/** The text of each cell, row by row. */
export function cellsOf(region) {
  return region
    .locator('tbody tr')
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

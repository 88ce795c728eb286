import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect } from 'vitest';
import { cleanUp, until } from '../support/index.ts';

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** Generous, because it only bounds a hang. */
const PATIENCE_MS = 90_000;

function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const found = ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  const path = process.env.CHROMIUM_PATH ?? found;
  if (!path) throw new Error('The browser tests need Chromium: put it on PATH, or set CHROMIUM_PATH.');
  return path;
}

let launched = null;
afterAll(async () => (await launched)?.close());

/**
 * Opens `url` in a fresh profile. The test fails if `incidents` is not empty at its end: a breach of the content
 * security policy, a request to another origin, an uncaught error or an alert.
 */
export async function visit(url, options = {}) {
  launched ??= chromium.launch({ executablePath: findChromium(), args: FLAGS });
  const context = await (await launched).newContext({ viewport: { width: 1360, height: 900 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const incidents = [];
  cleanUp(async () => {
    await context.close();
    expect(incidents).toEqual([]);
  });

  await page.exposeFunction('reportViolation', (directive) => incidents.push(`violation of ${directive}`));
  await page.addInitScript(
    `addEventListener('securitypolicyviolation', (e) => reportViolation(e.effectiveDirective))`,
  );
  page.on('pageerror', (error) => incidents.push(`uncaught ${error.message}`));
  page.on('dialog', (dialog) => incidents.push(`alert ${dialog.message()}`) && dialog.dismiss());
  context.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) incidents.push(`request to ${request.url()}`);
  });

  async function go(path) {
    const response = await page.goto(new URL(path, url).href);
    if (!response.ok()) throw new Error(`${path} gave ${response.status()}: ${await response.text()}`);
  }

  await go(url);
  return {
    page,
    incidents,
    main: page.getByRole('main'),
    dialog: page.getByRole('dialog'),
    go,
  };
}

export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();

export const follow = (scope, name) => scope.getByRole('link', { name }).click();

export const rowWith = (scope, text) => scope.getByRole('row').filter({ hasText: text });

/** Waits until the element shows the text. Any run of white space counts as one space. */
export const shows = (scope, text) =>
  until(async () => expect((await scope.innerText()).replace(/\s+/g, ' ')).toMatch(text) ?? true, {
    timeoutMs: PATIENCE_MS,
  });

export async function signIn(page, key) {
  await page.getByLabel('API key').fill(key);
  await page.keyboard.press('Enter');
}

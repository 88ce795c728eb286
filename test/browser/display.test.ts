import { expect, test } from 'vitest';
import { inView, press, rowWith, shows, startSite, visit } from './browser.ts';

const { api, url, maintenance } = await startSite();

/** The page cannot read the clipboard, so this pastes it. */
async function pasted(page) {
  await page.evaluate(() =>
    addEventListener('paste', (event) => {
      event.preventDefault();
      globalThis.pasted = event.clipboardData.getData('text/plain');
    }),
  );
  await page.getByRole('combobox', { name: 'Search' }).press('ControlOrMeta+V');
  return (await page.waitForFunction(() => globalThis.pasted)).jsonValue();
}

/** Where each word is drawn, from the left. */
const leftEdges = (scope, words) =>
  scope.evaluate((root, words) => {
    const nodes = [];
    for (const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT); walker.nextNode(); )
      nodes.push(walker.currentNode);
    return words.map((word) => {
      const node = nodes.find(({ data }) => data.includes(word));
      const range = new Range();
      range.setStart(node, node.data.indexOf(word));
      range.setEnd(node, node.data.indexOf(word) + word.length);
      return range.getBoundingClientRect().left;
    });
  }, words);

test('copying gives all of a large payload exactly as it was sent, and selects it if the browser refuses', async () => {
  // Mostly plain, since a browser takes half a minute to lay out that much text if the font changes at every word.
  const text = `é😀 ${'plain '.repeat(81)}`.repeat(1000);
  const payload = `{"n":  9007199254740993,\t"text":"${text}"}`;
  const { id } = await api.post('/v1/queues/copied/jobs', `{"payload":${payload}}`);
  const { page, main } = await visit(`${url}/jobs/${id}`);
  const card = main.getByRole('region', { name: 'Payload' });
  await press(card, 'Copy');
  await card.getByRole('button', { name: 'Copied' }).waitFor();
  expect((await pasted(page)) === payload).toBe(true);

  await page.evaluate('document.execCommand = () => false');
  await press(card, 'Copy');
  await card.getByText('The browser would not copy').waitFor();
  expect((await page.evaluate('getSelection().getRangeAt(0).toString()')) === payload).toBe(true);
});

test('a time is not rounded to the hour, and a tap or a switch shows it in full', async () => {
  await api.enqueue('timed', { type: 'soon', delaySeconds: 7139 });
  await api.enqueue('timed', { type: 'later', runAt: '2099-07-01T10:00:00Z' });
  const phone = {
    viewport: { width: 390, height: 740 },
    hasTouch: true,
    timezoneId: 'Asia/Tokyo',
    locale: 'en-GB',
  };
  const { page, main } = await visit(`${url}/jobs?queue=timed`, phone);
  const later = rowWith(main, 'later').locator('time');
  await shows(rowWith(main, 'soon'), /in 1h 5\dm/);
  await later.tap();
  await shows(later, /1 Jul 2099, 19:00:00 GMT\+9/);

  await press(page, 'Show exact times');
  await shows(later, '19:00:00');
  await page.reload();
  await shows(later, '19:00:00');
  await press(page, 'Show relative times');
  await shows(later, /^in \d+d/);
});

test('long names leave the actions in view, and no two look the same', async () => {
  const queue = `tenants-${'W'.repeat(120)}`;
  const groups = ['a', 'b'].flatMap((one) => [
    `0b9f4c2e-7d31-4a5${one}-9c60-52e8d1f7a3b4`,
    `${'W'.repeat(120)}${one}${'W'.repeat(120)}`,
  ]);
  const long = 'W'.repeat(255);
  await api.enqueueAll(
    queue,
    groups.map((group, index) => ({ group, type: index % 2 ? long : 'uuid' })),
  );
  for (const job of await api.claim(queue, { maxJobs: 4, workerId: long })) {
    await api.fail(job, { error: { message: long, code: long }, retryable: false });
  }
  await api.enqueueAll(
    queue,
    groups.map((group) => ({ group })),
  );
  await api.put(`/v1/schedules/${queue}`, {
    cron: '0 3 1 1 *',
    timezone: 'America/Argentina/Buenos_Aires',
    job: { queue },
  });
  await api.post(`/v1/schedules/${queue}/run`);
  await api.put(`/v1/limits/${queue}`, { concurrency: 1 });
  await api.patch(`/v1/queues/${queue}`, { limits: [queue] });
  await api.post('/v1/keys', { name: 'W'.repeat(100), scopes: ['read'], queues: [queue] });
  await maintenance.catchUp();

  const { page, main, go } = await visit(url, { viewport: { width: 1280, height: 4000 } });
  for (const path of ['/', `/groups?queue=${queue}`, '/schedules', '/limits', '/keys', '/failures']) {
    await go(path);
    const actions = rowWith(main, 'WWW').first().getByRole('button');
    await actions.first().waitFor();
    for (const action of await actions.all()) expect(await inView(action), path).toBe(true);
    const overflow = `Math.max(...[...document.querySelectorAll('.table-scroll')].map((t) => t.scrollWidth - t.clientWidth))`;
    expect(await page.evaluate(overflow), path).toBe(0);
  }

  const looks = new Set();
  for (const group of groups) {
    const name = main.getByText(group, { exact: true }).first();
    expect(await name.evaluate((node) => node.scrollWidth <= node.clientWidth)).toBe(true);
    looks.add(
      await name.evaluate((node) =>
        [...node.childNodes].map((part) => part.data ?? getComputedStyle(part, '::before').content).join(''),
      ),
    );
  }
  expect(looks.size).toBe(4);
});

test('right-to-left keys and values keep their places, indented or as sent', async () => {
  const id = await api.enqueue('bidi', { payload: { שם: 'ערך', مدينة: 42, rest: 'x'.repeat(30_000) } });
  const { main } = await visit(`${url}/jobs/${id}`);
  const card = main.getByRole('region', { name: 'Payload' });
  async function expectKeysOnTheLeft() {
    for (const pair of [
      ['שם', 'ערך'],
      ['مدينة', '42'],
    ]) {
      const [key, value] = await leftEdges(card.locator('pre'), pair);
      expect(key).toBeLessThan(value);
    }
  }
  await expectKeysOnTheLeft();
  await card.getByRole('button', { name: /^Show all/ }).click();
  await expectKeysOnTheLeft();
});

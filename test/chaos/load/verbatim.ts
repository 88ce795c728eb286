// Payloads and results are kept as their JSON text, in a string, so that they can be compared byte for byte.

/** Each of these changes if it is parsed and written again. */
const FRAGILE = [
  '18446744073709551615',
  '1.0',
  '[ 1e2 ,-0 ]',
  '{"2":1,"1":2,"__proto__":3}',
  '"\\u0000 \\ud83d \\u00e9 é 😀"',
];

export const verbatim = (key, plan, random) =>
  `{"key":"${key}","plan":"${plan}","data":${random.pick(FRAGILE)},"end":0}`;

export const keyOf = (text) => /^\{"key":"([^"]*)"/.exec(String(text))?.[1];

export const planOf = (text) => /"plan":"([^"]*)"/.exec(String(text))?.[1];

export const encode = (body) =>
  JSON.stringify(body).replace(
    /"(payload|result)":("(?:[^"\\]|\\.)*")/g,
    (_, field, text) => `"${field}":${JSON.parse(text)}`,
  );

export const decode = (answer) =>
  JSON.parse(
    answer.replace(
      /"(payload|result)":(\{"key":.*?"end":0\})/g,
      (_, field, text) => `"${field}":${JSON.stringify(text)}`,
    ),
  );

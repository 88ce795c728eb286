type Values = (number | null)[];

/**
 * The last step is still being counted, and drawn like the others it would look like a collapse. Gives the line of
 * the finished steps, and the stretch from there to the open one.
 */
export function splitAtOpenStep(values: Values): [finished: Values, open: Values] {
  const open = values.length - 1;
  return [
    values.map((value, index) => (index < open ? value : null)),
    values.map((value, index) => (index >= open - 1 ? value : null)),
  ];
}

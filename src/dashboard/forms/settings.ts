/** One input of a settings form. */
export interface Setting {
  /** Where the value lives in the API's object, such as `rateLimit.jobs`. */
  path: string;
  label: string;
  hint?: string;
  /** What applies while the input is empty. */
  fallback?: string;
  required?: true;
  /** A number, unless it is a flag or has choices. */
  flag?: true;
  choices?: readonly string[];
}

type Tree = Record<string, unknown>;

/** The input's text for a setting's present value. A ticked checkbox reads "on". */
export function textOf(values: object, { path, flag }: Setting): string {
  const value = path.split('.').reduce<unknown>((node, key) => (node as Tree | null)?.[key], values);
  if (flag) return value ? 'on' : '';
  return String(value ?? '');
}

function put(tree: Tree, [key, ...rest]: string[], value: unknown): void {
  if (key === undefined) return;
  if (rest.length === 0) {
    tree[key] = value;
  } else {
    tree[key] ??= {};
    put(tree[key] as Tree, rest, value);
  }
}

/**
 * The PATCH for what was changed, so that it undoes nobody else's change to another setting.
 * A PATCH replaces a top-level field whole, and a field whose inputs are all empty is reset.
 */
export function patchFrom<Patch>(form: FormData, settings: readonly Setting[], before: object): Patch {
  const typed = (setting: Setting): string => String(form.get(setting.path) ?? '');
  const fieldOf = (setting: Setting): string => setting.path.replace(/\..*/, '');
  const changed = new Set(settings.filter((one) => typed(one) !== textOf(before, one)).map(fieldOf));

  const patch: Tree = {};
  for (const setting of settings) {
    const text = typed(setting);
    if (!changed.has(fieldOf(setting)) || text === '') continue;
    put(patch, setting.path.split('.'), setting.flag ?? (setting.choices ? text : Number(text)));
  }
  const reset = [...changed].filter((field) => !(field in patch));
  return (reset.length > 0 ? { ...patch, reset } : patch) as Patch;
}

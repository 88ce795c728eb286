/** The part of Standard Schema (standardschema.dev) that tasks use. zod, valibot and ArkType all have it. */
export interface StandardSchema<Input = unknown, Output = Input> {
  readonly '~standard': {
    readonly validate: (value: unknown) => Validation<Output> | Promise<Validation<Output>>;
    readonly types?: { readonly input: Input; readonly output: Output } | undefined;
  };
}

export type Validation<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

export interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

export type Path = readonly PropertyKey[];

export function pathOf({ path = [] }: Issue): Path {
  // Not `path.map`, which in ArkType makes another of its own kind of list.
  return Array.from(path, (step) => (typeof step === 'object' ? step.key : step));
}

/** As in `lines[0].count: …`. */
export function aboutField(path: Path, message: string): string {
  const steps = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  return path.length === 0 ? message : `${steps.join('').replace(/^\./, '')}: ${message}`;
}

/** What arrives of a value that has no schema to revive it. */
export type AsJson<Value> = unknown extends Value
  ? Value
  : Value extends { toJSON(): infer Json }
    ? Json
    : Value extends bigint
      ? number | bigint
      : Value extends string | number | boolean
        ? Value
        : Value extends object
          ? { [Key in keyof Value]: AsJson<Value[Key]> }
          : Value;

import { copyOf } from '../json/copy.ts';
import { aboutField, type Issue, type Path, pathOf } from './schema.ts';
import { type Meaning, secondMeaning } from './second-meaning.ts';

/** There and back again. In a union, a field may have to try both meanings beside each of its neighbours'. */
const MOST_CHANGES = { alone: 2, inUnion: 30 };
const MOST_ROUNDS = 100;

/** What libraries add to an issue. None of it is needed, but for a union the standard names only the union. */
interface RichIssue extends Issue {
  expected?: unknown;
  /** zod's literals. */
  values?: unknown;
  /** zod 4 has a list for each branch. ArkType has one list, with paths from the root. */
  errors?: RichIssue[][] | RichIssue[];
  /** zod 3, with paths from the root. */
  unionErrors?: { issues: RichIssue[] }[];
  /** valibot has one list for all branches. */
  issues?: RichIssue[];
}

/** A value that the schema has objected to, and that has a second meaning. */
interface Field {
  path: Path;
  second: Meaning;
  /** While this is odd, it has its second meaning. */
  changes: number;
  objectionToSecond?: string;
}

/**
 * JSON has no dates or bigints, and Standard Schema does not tell what a schema wants. Its objections do: each value
 * that it objects to is offered again in its second meaning. So a string that is meant as a string stays one.
 */
export class Revival {
  readonly #json: unknown;
  readonly #fields = new Map<string, Field>();
  #round = 0;

  constructor(json: unknown) {
    this.#json = json;
  }

  /** A new copy for each round, since a schema's transforms may change what they are given. */
  offer(): unknown {
    const root = { value: copyOf(this.#json) };
    for (const { path, second, changes } of this.#fields.values()) {
      if (changes % 2 === 0) continue;
      const [key, holder] = [path.at(-1) ?? 'value', at(root, ['value', ...path].slice(0, -1)) as object];
      if (second.kind === 'undefined') Reflect.deleteProperty(holder, key);
      else Reflect.set(holder, key, copyOf(second.value));
    }
    return root.value;
  }

  /** False if there is nothing more to try. */
  heed(issues: readonly Issue[]): boolean {
    if (++this.#round > MOST_ROUNDS) return false;
    const fields = new Set([...issues].flatMap((issue) => this.#cure(issue, [], MOST_CHANGES.alone) ?? []));
    for (const field of fields) field.changes++;
    return fields.size > 0;
  }

  /** Of a date that is too early it says that, and not that it is a string. */
  explain(issue: Issue): string {
    const path = pathOf(issue);
    const field = this.#fields.get(keyOf(path));
    const wantsSecond =
      field && field.second.kind !== 'undefined' && issue.message.toLowerCase().includes(field.second.kind);
    return aboutField(path, (wantsSecond && field.objectionToSecond) || issue.message);
  }

  /** The fields to change so that the issue may go away. */
  #cure(issue: RichIssue, base: Path, mostChanges: number): Field[] | undefined {
    const path = [...base, ...pathOf(issue)];
    const { errors, unionErrors, issues } = issue;
    const rooted = unionErrors?.map((error) => error.issues);
    if (rooted) return this.#cureOneBranch(rooted, []);
    if (Array.isArray(errors?.[0])) return this.#cureOneBranch(errors as RichIssue[][], path);
    if (errors?.length) return this.#cureMixedBranches(errors as RichIssue[], []);
    if (issues?.length) return this.#cureMixedBranches(issues, path);

    const field = this.#fieldAt(path);
    if (!field || field.changes >= mostChanges) return undefined;
    if (field.changes % 2 === 1) {
      field.objectionToSecond = issue.message;
      return [field];
    }
    return maySuit(field.second, issue) ? [field] : undefined;
  }

  /** Of the branches whose every issue has a cure, takes the one that has been tried least. */
  #cureOneBranch(branches: RichIssue[][], base: Path): Field[] | undefined {
    const tries = (fields: Field[]): number =>
      fields.reduce((most, { changes }) => Math.max(most, changes), 0);
    return branches
      .map((branch) => branch.map((issue) => this.#cure(issue, base, MOST_CHANGES.inUnion)))
      .filter((cures) => cures.every(Boolean))
      .map((cures) => cures.flat() as Field[])
      .sort((a, b) => tries(a) - tries(b))[0];
  }

  /** Branches may want opposite things. So after a first try of everything, it changes one field at a time. */
  #cureMixedBranches(issues: RichIssue[], base: Path): Field[] | undefined {
    const fields = issues.flatMap((issue) => this.#cure(issue, base, MOST_CHANGES.inUnion) ?? []);
    const untried = fields.filter(({ changes }) => changes === 0);
    if (untried.length > 0) return untried;
    // Like items of a list go together.
    const shapeOf = ({ path, second }: Field): string =>
      keyOf([second.kind, ...path.filter((key) => typeof key !== 'number')]);
    const shapes = [...new Set(fields.map(shapeOf))];
    // Taking turns in a fixed order would go round in circles. This is irregular, yet the same on every run.
    const next = shapes[Math.floor(Math.abs(Math.sin(this.#round)) * 10_000) % shapes.length];
    return next === undefined ? undefined : fields.filter((field) => shapeOf(field) === next);
  }

  #fieldAt(path: Path): Field | undefined {
    const key = keyOf(path);
    const second = !this.#fields.has(key) && secondMeaning(at(this.#json, path));
    if (second) this.#fields.set(key, { path, second, changes: 0 });
    return this.#fields.get(key);
  }
}

function maySuit({ kind, value }: Meaning, { expected, values }: RichIssue): boolean {
  if (kind === 'undefined') return true;
  if (Array.isArray(values)) return values.includes(value);
  if (typeof expected !== 'string') return true;
  // ArkType calls a nullable date "an object or null".
  if (kind === 'date') return /date|an object/i.test(expected);
  return expected.includes(kind) || expected.includes(String(value));
}

function keyOf(path: Path): string {
  return JSON.stringify(path);
}

function at(root: unknown, path: Path): unknown {
  let value = root;
  for (const key of path) {
    value =
      typeof value === 'object' && value && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
  }
  return value;
}

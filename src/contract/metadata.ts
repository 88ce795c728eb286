import Type from 'typebox';

export type Metadata = Record<string, string>;
export const Metadata = Type.Unsafe<Metadata>({
  title: 'Metadata',
  description: 'Strings for correlation, such as `traceparent`. The worker gets them.',
  type: 'object',
  additionalProperties: { type: 'string' },
});

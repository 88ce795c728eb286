import { defineTask } from 'leasehold-client';
import { z } from 'zod';

const decimal = z.string().regex(/^-?\d+(\.\d+)?$/);

export const invoice = defineTask({
  name: 'invoice',
  queue: 'work',
  payload: z.object({
    id: z.uuid(),
    at: z.date(),
    amount: decimal,
    lines: z.array(z.object({ sku: z.string(), count: z.int() })),
    note: z.string().optional(),
  }),
  result: z.object({ id: z.uuid(), due: z.date(), amount: decimal, count: z.int() }),
  options: { priority: 5, maxAttempts: 3, metadata: { team: 'billing' } },
});

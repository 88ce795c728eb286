-- Runs after every other function has been made. Any role may name things in the schema, and may use none
-- of them until it is granted `enqueue(text, text, text)`. Were USAGE the grant instead, every member of
-- pg_read_all_data could enqueue.
grant usage on schema leasehold to public;
revoke execute on all functions in schema leasehold from public;
grant execute on function
  leasehold.enqueue(text, anycompatible, text),
  leasehold.enqueue(text, anycompatible, json),
  leasehold.enqueue(text, anycompatible, jsonb)
to public;

-- A required dependency of the job that failed or was cancelled, if there is one.
create function leasehold.broken_dependency(p_id bigint) returns bigint
language plpgsql stable as $$
begin
  return (
    select d.dependency_id from leasehold.dependencies d
    where d.job_id = p_id and d.required
      and (select o.state from leasehold.outcomes o where o.job_id = d.dependency_id) <> 'completed'
    limit 1
  );
end $$;

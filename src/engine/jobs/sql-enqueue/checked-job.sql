-- The options as `add_jobs` takes them. These are the rules of NewJob in the contract, and
-- test/sql-enqueue/options.test.ts holds the two to the same answers.
create or replace function leasehold.checked_job(p_options text) returns jsonb
language plpgsql stable as $$
declare
  c_ten_years constant numeric := 3653 * 86400;
  c_label constant jsonb := '{"kind": "label"}';
  c_seconds constant jsonb := jsonb_build_object('kind', 'number', 'min', 0, 'max', c_ten_years);
  v_job jsonb;
begin
  if p_options is null then return '{}'; end if;
  begin
    v_job := nullif(p_options::jsonb, 'null');
  exception when data_exception or statement_too_complex then
    perform leasehold.refuse('options', 'must be valid JSON, with no NUL character or lone surrogate.');
  end;

  v_job := leasehold.checked_fields('options', coalesce(v_job, '{}'), '{
    "priority": {"kind": "whole", "min": -1000, "max": 1000},
    "maxAttempts": {"kind": "whole", "min": 1, "max": 10000},
    "cost": {"kind": "whole", "min": 1, "max": 9007199254740991},
    "runAt": {"kind": "time"},
    "uniqueUntil": {"kind": "choice", "of": ["finished", "started"]},
    "onDuplicate": {"kind": "choice", "of": ["keep", "replace"]},
    "onDependencyFailure": {"kind": "choice", "of": ["cancel", "run"]},
    "dependsOn": {"kind": "labels", "max": 10000},
    "dependsOnRefs": {"kind": "labels", "max": 10000},
    "metadata": {"kind": "strings", "max": 4096}
  }'::jsonb || jsonb_build_object(
    'type', c_label, 'group', c_label, 'groupVersion', c_label,
    'idempotencyKey', c_label, 'uniqueKey', c_label, 'ref', c_label,
    'delaySeconds', c_seconds,
    'timeoutSeconds', c_seconds || '{"min": 0.001}',
    'retry', jsonb_build_object('kind', 'fields', 'of', jsonb_build_object(
      'strategy', '{"kind": "choice", "of": ["fixed", "linear", "exponential"]}'::jsonb,
      'baseSeconds', c_seconds,
      'maxSeconds', c_seconds,
      'jitter', '{"kind": "number", "min": 0, "max": 1}'::jsonb
    ))
  ));

  if v_job ?& array['runAt', 'delaySeconds'] then
    perform leasehold.refuse('options.runAt', 'cannot be given together with delaySeconds. Choose one.');
  end if;
  if v_job ? 'dependsOnRefs' then
    perform leasehold.refuse(
      'options.dependsOnRefs', 'has no other job to name. Use dependsOn, with the id that an earlier call returned.'
    );
  end if;
  if v_job ? 'dependsOn' then perform leasehold.check_job_ids('options.dependsOn', v_job->'dependsOn'); end if;
  return v_job;
end $$;

-- `add_jobs` looks the ids up, and needs them to fit a bigint.
create or replace function leasehold.check_job_ids(p_path text, p_ids jsonb) returns void
language plpgsql stable as $$
declare
  v_id text;
begin
  for v_id in select jsonb_array_elements_text(p_ids) loop
    if v_id ~ '^[1-9][0-9]{0,18}$' then
      continue when v_id::numeric <= 9223372036854775807;
    end if;
    perform leasehold.refuse(p_path, format('names job %s, which does not exist.', to_json(v_id)));
  end loop;
end $$;

-- A cast would also take 'tomorrow', 'infinity', and a time without an offset in the session's zone.
create function leasehold.checked_time(p_path text, p_text text) returns text
language plpgsql stable as $$
declare
  v_parts text[] := regexp_match(
    p_text,
    '^([0-9]{4}-[0-9]{2}-[0-9]{2})[Tt ]((?:[01][0-9]|2[0-3]):[0-5][0-9]):([0-5][0-9]|60)(\.[0-9]{1,9})?'
    '([Zz]|([+-])([01][0-9]|2[0-3])(?::?([0-5][0-9]))?)?$'
  );
  v_utc timestamp;
begin
  if v_parts is null then
    perform leasehold.refuse(p_path, 'must be an RFC 3339 time, such as 2030-01-31T09:30:00Z, or a timestamptz.');
  elsif v_parts[5] is null then
    perform leasehold.refuse(p_path, 'has no offset from UTC. Give a timestamptz, or end it with Z or +02:00.');
  end if;
  begin
    v_utc := (v_parts[1] || 'T' || v_parts[2])::timestamp
      + concat(v_parts[3], left(v_parts[4], 7), ' seconds')::interval
      - coalesce(v_parts[6] || v_parts[7] || ':' || coalesce(v_parts[8], '00'), '0')::interval;
  exception when data_exception then
    perform leasehold.refuse(p_path, format('is not a possible date: there is no %s.', v_parts[1]));
  end;
  if v_utc < '0001-01-01' or v_utc >= '10000-01-01' then
    perform leasehold.refuse(p_path, 'must be in the years 0001 to 9999.');
  end if;
  return to_char(v_utc, 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"');
end $$;

-- An object of strings, as compact JSON text.
create function leasehold.checked_strings(p_path text, p_object jsonb, p_max_bytes numeric)
returns text language plpgsql stable as $$
declare
  v_json text;
  v_other text;
begin
  if jsonb_typeof(p_object) <> 'object' then perform leasehold.refuse(p_path, 'must be an object of strings.'); end if;
  select concat('{', string_agg(to_json(key)::text || ':' || value::text, ','), '}'),
    min(key) filter (where jsonb_typeof(value) <> 'string')
  into v_json, v_other from jsonb_each(p_object);
  if v_other is not null then perform leasehold.refuse(p_path || '.' || left(v_other, 60), 'must be a string.'); end if;
  perform leasehold.check_size(p_path, v_json, p_max_bytes);
  return v_json;
end $$;

create function leasehold.check_size(p_path text, p_text text, p_max_bytes numeric) returns void
language plpgsql stable as $$
begin
  if octet_length(p_text) <= p_max_bytes then return; end if;
  perform leasehold.refuse(
    p_path, format('is over its limit of %s bytes. Store large data elsewhere, and send a reference.', p_max_bytes), 'LH413'
  );
end $$;

-- The payload as `add_jobs` takes it: as given, less the white space around it, and empty for none.
create function leasehold.checked_payload(p_payload text) returns text
language plpgsql stable as $$
declare
  v_payload text := btrim(p_payload, E' \t\r\n');
  v_depth integer := 0;
begin
  if v_payload is null then return ''; end if;
  perform leasehold.check_size('payload', v_payload, (select max_payload_bytes from leasehold.service));

  -- Before the cast, whose parser recurses. Few payloads have enough brackets to need the count.
  if octet_length(v_payload) - octet_length(replace(replace(v_payload, '[', ''), '{', '')) > {{LIMITS.nesting}} then
    select max(depth) into v_depth from (
      select sum(case when bracket in ('[', '{') then 1 else -1 end) over (order by n) as depth
      from string_to_table(
        regexp_replace(replace(replace(v_payload, '\\', ''), '\"', ''), '"[^"]*"|[^][{}"]+', '', 'g'), null
      ) with ordinality as brackets (bracket, n)
    ) depths;
  end if;
  if v_depth > {{LIMITS.nesting}} then
    perform leasehold.refuse('payload', 'is nested more than {{LIMITS.nesting}} deep. Flatten it.');
  end if;

  begin
    perform v_payload::json;
  exception when data_exception then
    perform leasehold.refuse('payload', 'is not valid JSON. Wrap a plain string or a row in to_json().');
  end;
  return v_payload;
end $$;

# Prometheus alert rules for Leasehold. The thresholds suit queues whose jobs should start within minutes.
# Every instance reports the same figures about the database, hence `max`; counters are per instance, hence `sum`.
# One Prometheus may scrape several deployments, so every aggregation keeps `namespace` and `job`.
groups:
  - name: leasehold-service
    rules:
      - alert: LeaseholdDown
        # A deployment that was scraped in the last day and is not now, or else none at all.
        expr: |
          group by (namespace, job) (last_over_time(leasehold_database_up[1d]))
            unless on (namespace, job) leasehold_database_up
          or on () absent(leasehold_database_up)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No instance of this Leasehold deployment is being scraped.
      - alert: LeaseholdDatabaseUnreachable
        expr: leasehold_database_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} gets no answer from its database.'
      - alert: LeaseholdCannotCommit
        expr: leasehold_database_writable == 0 and leasehold_database_up == 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: 'The database of {{ $labels.instance }} answers, but cannot commit. `leasehold doctor` says why.'
      - alert: LeaseholdMaintenanceFailing
        # While the database takes no writes every task fails, and one of the two alerts above says so.
        expr: |
          leasehold_maintenance_failing_seconds > 300
          unless ignoring (task) leasehold_database_writable == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: 'The task {{ $labels.task }} keeps failing on {{ $labels.instance }}. `leasehold doctor` says why.'
      - alert: LeaseholdRequestsFailing
        expr: |
          sum by (namespace, job) (rate(leasehold_requests_total{status=~"5.."}[5m]))
            / sum by (namespace, job) (rate(leasehold_requests_total[5m])) > 0.02
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: More than 2% of requests get a 5xx. See the log.
      - alert: LeaseholdPoolExhausted
        expr: min_over_time(leasehold_pool_waiting[5m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Statements on {{ $labels.instance }} keep waiting for a connection.'
      - alert: LeaseholdNotListening
        expr: leasehold_listening == 0
        for: 15m
        labels: { severity: info }
        annotations:
          summary: '{{ $labels.instance }} hears no wake-ups and polls. Behind a pooler, set LEASEHOLD_LISTEN_URL.'

  - name: leasehold-queues
    rules:
      - alert: LeaseholdQueueAgeing
        expr: max by (namespace, job, queue) (leasehold_oldest_claimable_seconds) > 900
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'A job in {{ $labels.queue }} has been ready for over 15 minutes, and is not paused or blocked. Its `reason` says why.'
      - alert: LeaseholdQueueLeftPaused
        expr: |
          max by (namespace, job, queue) (leasehold_queue_paused) == 1
          and max by (namespace, job, queue) (leasehold_jobs{state="ready"}) > 0
        for: 4h
        labels: { severity: info }
        annotations:
          summary: '{{ $labels.queue }} has been paused for four hours, with jobs ready.'
      - alert: LeaseholdJobsFailing
        expr: |
          sum by (namespace, job, queue) (rate(leasehold_attempts_total{ending=~"fail|expire"}[10m]))
            / sum by (namespace, job, queue) (rate(leasehold_attempts_total{ending!="release"}[10m])) > 0.25
          and sum by (namespace, job, queue) (increase(leasehold_attempts_total{ending=~"fail|expire"}[10m])) >= 10
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'More than a quarter of the attempts in {{ $labels.queue }} fail.'
      - alert: LeaseholdDeadLetters
        # The range bridges a scrape that got no answer from the database.
        expr: max by (namespace, job, queue) (max_over_time(leasehold_recent_dead_letters[5m])) > 0
        labels: { severity: warning }
        annotations:
          summary: 'Jobs in {{ $labels.queue }} have failed for good. List its failed jobs, mend the cause and retry them.'
      - alert: LeaseholdLeasesExpiring
        expr: sum by (namespace, job, queue) (increase(leasehold_reclaims_total[10m])) >= 10
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'Leases in {{ $labels.queue }} keep running out: workers die or hang, SQS consumers do not delete, or instances die while they push.'

  - name: leasehold-storage
    rules:
      - alert: LeaseholdOldSnapshot
        expr: |
          max by (namespace, job) (leasehold_oldest_snapshot_seconds) > 1800
          or max by (namespace, job) (leasehold_oldest_snapshot_transactions) > 5e6
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A transaction or replication slot holds vacuum back. `leasehold doctor` names it.
      - alert: LeaseholdVacuumBehind
        expr: |
          max by (namespace, job, table) (min_over_time(leasehold_dead_rows[30m]))
            > 1e6 + max by (namespace, job, table) (leasehold_live_rows) / 5
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: 'Vacuum does not clear the dead rows of {{ $labels.table }}. Run `leasehold doctor`.'
      - alert: LeaseholdCollectionBehind
        expr: |
          max by (namespace, job, queue) (leasehold_collection_lag_seconds) > 1800
          and max by (namespace, job, queue) (delta(leasehold_collection_lag_seconds[15m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Finished jobs in {{ $labels.queue }} outstay their retention, by more and more.'

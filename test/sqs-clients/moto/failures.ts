/** Each of moto's tests that fails here, with why. `shows` is a piece of its failure, so that another cause is noticed. */
export const FAILURES = {
  // moto accepts what AWS's model rules out.
  test_create_queue_with_different_attributes_fail: {
    reason: 'It gives FifoQueue the value "tru", which is neither true nor false.',
    shows: 'parameter FifoQueue',
  },
  test_message_retention_period: {
    reason: 'It asks for a retention of one second, and the least is sixty.',
    shows: 'parameter MessageRetentionPeriod',
  },
  test_message_delay_is_more_than_15_minutes: {
    reason: 'It sends deduplication ids to a standard queue, and they are only for FIFO queues.',
    shows: "assert [] == ['id_1']",
  },

  // The test expects what AWS does not promise.
  test_receive_messages_with_message_group_id: {
    reason:
      'It expects the oldest FIFO group first. SQS has no order between groups, and here they take turns.',
    shows: "'anothergroup' == 'group'",
  },
  test_permissions: {
    reason: 'It spells out moto’s own account id in an ARN.',
    shows: '123456789012',
  },

  // Leasehold differs from AWS.
  test_create_queues_in_multiple_region: {
    reason: 'A service has one set of queues, whichever region a client names.',
    shows: 'not in w1.list_queues()',
  },
  test_purge_queue_twice_raises_purge_in_progress: {
    reason: 'AWS refuses a second purge within a minute. Here it is carried out.',
    shows: 'DID NOT RAISE',
  },
};

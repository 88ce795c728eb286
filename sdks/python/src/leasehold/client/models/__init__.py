"""Contains all the data models used in inputs/outputs"""

from .activity_point import ActivityPoint
from .api_key import ApiKey
from .api_key_list import ApiKeyList
from .audit_entry import AuditEntry
from .audit_list import AuditList
from .batch_enqueue_request import BatchEnqueueRequest
from .batch_enqueue_response import BatchEnqueueResponse
from .bulk_action_request import BulkActionRequest
from .bulk_action_response import BulkActionResponse
from .bulk_enqueue_request import BulkEnqueueRequest
from .bulk_enqueue_response import BulkEnqueueResponse
from .child_job import ChildJob
from .child_job_on_dependency_failure import ChildJobOnDependencyFailure
from .child_job_on_duplicate import ChildJobOnDuplicate
from .child_job_unique_until import ChildJobUniqueUntil
from .claim_request import ClaimRequest
from .claim_response import ClaimResponse
from .claimed_job import ClaimedJob
from .complete_batch_request import CompleteBatchRequest
from .complete_batch_response import CompleteBatchResponse
from .complete_item import CompleteItem
from .complete_request import CompleteRequest
from .complete_response import CompleteResponse
from .complete_result import CompleteResult
from .created_api_key import CreatedApiKey
from .current_key import CurrentKey
from .deleted_queue import DeletedQueue
from .diagnostic_check import DiagnosticCheck
from .diagnostics import Diagnostics
from .enqueue_result import EnqueueResult
from .enqueued_job import EnqueuedJob
from .erase_request import EraseRequest
from .erase_response import EraseResponse
from .error_count import ErrorCount
from .error_count_list import ErrorCountList
from .error_report import ErrorReport
from .fail_batch_request import FailBatchRequest
from .fail_batch_response import FailBatchResponse
from .fail_item import FailItem
from .fail_request import FailRequest
from .fail_response import FailResponse
from .fail_result import FailResult
from .failing_queue import FailingQueue
from .failing_queue_list import FailingQueueList
from .failure_rate import FailureRate
from .get_activity_period import GetActivityPeriod
from .get_queue_activity_period import GetQueueActivityPeriod
from .group import Group
from .group_backoff import GroupBackoff
from .group_counts import GroupCounts
from .group_error_count import GroupErrorCount
from .group_list import GroupList
from .group_patch import GroupPatch
from .group_patch_reset_item import GroupPatchResetItem
from .health import Health
from .heartbeat_batch_request import HeartbeatBatchRequest
from .heartbeat_batch_response import HeartbeatBatchResponse
from .heartbeat_item import HeartbeatItem
from .heartbeat_request import HeartbeatRequest
from .heartbeat_response import HeartbeatResponse
from .heartbeat_result import HeartbeatResult
from .inputs_request import InputsRequest
from .job import Job
from .job_error import JobError
from .job_input import JobInput
from .job_inputs import JobInputs
from .job_list import JobList
from .job_log import JobLog
from .job_patch import JobPatch
from .job_reason import JobReason
from .job_state import JobState
from .keyed_signal_request import KeyedSignalRequest
from .last_error import LastError
from .list_errors_order import ListErrorsOrder
from .log_line import LogLine
from .metadata import Metadata
from .new_api_key import NewApiKey
from .new_api_key_scopes_item import NewApiKeyScopesItem
from .new_job import NewJob
from .new_job_on_dependency_failure import NewJobOnDependencyFailure
from .new_job_on_duplicate import NewJobOnDuplicate
from .new_job_unique_until import NewJobUniqueUntil
from .new_log_line import NewLogLine
from .new_log_line_level import NewLogLineLevel
from .new_push import NewPush
from .new_schedule import NewSchedule
from .new_schedule_catch_up import NewScheduleCatchUp
from .new_schedule_overlap import NewScheduleOverlap
from .new_shared_limit import NewSharedLimit
from .new_step import NewStep
from .on_finish import OnFinish
from .problem_details import ProblemDetails
from .push import Push
from .push_secret import PushSecret
from .queue import Queue
from .queue_activity import QueueActivity
from .queue_defaults import QueueDefaults
from .queue_list import QueueList
from .queue_patch import QueuePatch
from .queue_patch_reset_item import QueuePatchResetItem
from .queue_sqs import QueueSqs
from .queued_job import QueuedJob
from .rate_limit import RateLimit
from .release_batch_request import ReleaseBatchRequest
from .release_batch_response import ReleaseBatchResponse
from .release_item import ReleaseItem
from .release_item_hold import ReleaseItemHold
from .release_request import ReleaseRequest
from .release_request_hold import ReleaseRequestHold
from .release_response import ReleaseResponse
from .release_result import ReleaseResult
from .retention import Retention
from .retry_policy import RetryPolicy
from .retry_request import RetryRequest
from .schedule import Schedule
from .schedule_error import ScheduleError
from .schedule_list import ScheduleList
from .schedule_patch import SchedulePatch
from .shared_limit import SharedLimit
from .shared_limit_list import SharedLimitList
from .signal_request import SignalRequest
from .signal_response import SignalResponse
from .skipped_jobs import SkippedJobs
from .sqs_credentials import SqsCredentials
from .sqs_redrive import SqsRedrive
from .state_counts import StateCounts
from .step import Step
from .step_child import StepChild
from .step_list import StepList
from .steps_batch_item import StepsItem
from .steps_batch_request import StepsBatchRequest
from .steps_batch_response import StepsBatchResponse
from .steps_request import StepsRequest
from .steps_response import StepsResponse
from .steps_result import StepsResult
from .stored_signal import StoredSignal
from .suspend_request import SuspendRequest
from .suspend_response import SuspendResponse
from .timed_step import TimedStep
from .unnamed_workers import UnnamedWorkers
from .watch_token import WatchToken
from .watch_token_request import WatchTokenRequest
from .worker_info import WorkerInfo
from .worker_list import WorkerList

__all__ = (
    "ActivityPoint",
    "ApiKey",
    "ApiKeyList",
    "AuditEntry",
    "AuditList",
    "BatchEnqueueRequest",
    "BatchEnqueueResponse",
    "BulkActionRequest",
    "BulkActionResponse",
    "BulkEnqueueRequest",
    "BulkEnqueueResponse",
    "ChildJob",
    "ChildJobOnDependencyFailure",
    "ChildJobOnDuplicate",
    "ChildJobUniqueUntil",
    "ClaimedJob",
    "ClaimRequest",
    "ClaimResponse",
    "CompleteBatchRequest",
    "CompleteBatchResponse",
    "CompleteItem",
    "CompleteRequest",
    "CompleteResponse",
    "CompleteResult",
    "CreatedApiKey",
    "CurrentKey",
    "DeletedQueue",
    "DiagnosticCheck",
    "Diagnostics",
    "EnqueuedJob",
    "EnqueueResult",
    "EraseRequest",
    "EraseResponse",
    "ErrorCount",
    "ErrorCountList",
    "ErrorReport",
    "FailBatchRequest",
    "FailBatchResponse",
    "FailingQueue",
    "FailingQueueList",
    "FailItem",
    "FailRequest",
    "FailResponse",
    "FailResult",
    "FailureRate",
    "GetActivityPeriod",
    "GetQueueActivityPeriod",
    "Group",
    "GroupBackoff",
    "GroupCounts",
    "GroupErrorCount",
    "GroupList",
    "GroupPatch",
    "GroupPatchResetItem",
    "Health",
    "HeartbeatBatchRequest",
    "HeartbeatBatchResponse",
    "HeartbeatItem",
    "HeartbeatRequest",
    "HeartbeatResponse",
    "HeartbeatResult",
    "InputsRequest",
    "Job",
    "JobError",
    "JobInput",
    "JobInputs",
    "JobList",
    "JobLog",
    "JobPatch",
    "JobReason",
    "JobState",
    "KeyedSignalRequest",
    "LastError",
    "ListErrorsOrder",
    "LogLine",
    "Metadata",
    "NewApiKey",
    "NewApiKeyScopesItem",
    "NewJob",
    "NewJobOnDependencyFailure",
    "NewJobOnDuplicate",
    "NewJobUniqueUntil",
    "NewLogLine",
    "NewLogLineLevel",
    "NewPush",
    "NewSchedule",
    "NewScheduleCatchUp",
    "NewScheduleOverlap",
    "NewSharedLimit",
    "NewStep",
    "OnFinish",
    "ProblemDetails",
    "Push",
    "PushSecret",
    "Queue",
    "QueueActivity",
    "QueueDefaults",
    "QueuedJob",
    "QueueList",
    "QueuePatch",
    "QueuePatchResetItem",
    "QueueSqs",
    "RateLimit",
    "ReleaseBatchRequest",
    "ReleaseBatchResponse",
    "ReleaseItem",
    "ReleaseItemHold",
    "ReleaseRequest",
    "ReleaseRequestHold",
    "ReleaseResponse",
    "ReleaseResult",
    "Retention",
    "RetryPolicy",
    "RetryRequest",
    "Schedule",
    "ScheduleError",
    "ScheduleList",
    "SchedulePatch",
    "SharedLimit",
    "SharedLimitList",
    "SignalRequest",
    "SignalResponse",
    "SkippedJobs",
    "SqsCredentials",
    "SqsRedrive",
    "StateCounts",
    "Step",
    "StepChild",
    "StepList",
    "StepsBatchRequest",
    "StepsBatchResponse",
    "StepsItem",
    "StepsRequest",
    "StepsResponse",
    "StepsResult",
    "StoredSignal",
    "SuspendRequest",
    "SuspendResponse",
    "TimedStep",
    "UnnamedWorkers",
    "WatchToken",
    "WatchTokenRequest",
    "WorkerInfo",
    "WorkerList",
)

from typing import Literal

GetQueueActivityPeriod = Literal["day", "hour"]

GET_QUEUE_ACTIVITY_PERIOD_VALUES: set[GetQueueActivityPeriod] = {
    "day",
    "hour",
}


def check_get_queue_activity_period(value: str) -> GetQueueActivityPeriod:
    if value in GET_QUEUE_ACTIVITY_PERIOD_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {GET_QUEUE_ACTIVITY_PERIOD_VALUES!r}"
    )

from typing import Literal

GetActivityPeriod = Literal["day", "hour"]

GET_ACTIVITY_PERIOD_VALUES: set[GetActivityPeriod] = {
    "day",
    "hour",
}


def check_get_activity_period(value: str) -> GetActivityPeriod:
    if value in GET_ACTIVITY_PERIOD_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {GET_ACTIVITY_PERIOD_VALUES!r}"
    )

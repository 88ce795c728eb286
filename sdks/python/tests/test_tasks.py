import enum
import pickle
from dataclasses import InitVar, dataclass, field
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any, Generic, Literal, NewType, NotRequired, TypedDict, TypeVar
from uuid import UUID

import pydantic
import pytest

from leasehold import InvalidPayload, Task
from leasehold._json import read_json, write_json

Item = TypeVar("Item")
UserId = NewType("UserId", int)
NOON = datetime(2031, 3, 4, 12, tzinfo=UTC)


class Colour(enum.Enum):
    RED = "red"


@dataclass
class Tree:
    name: str
    branches: "list[Tree]" = field(default_factory=list)
    note: str | None = None

    def __post_init__(self) -> None:
        if not self.name:
            raise ValueError("a tree needs a name")


@dataclass
class Page(Generic[Item]):
    items: list[Item]


@dataclass
class Days(Page[date], Generic[Item]):
    owner: Item


class Level(enum.IntEnum):
    HIGH = 2


class Rate(enum.Enum):
    FULL = Decimal("0.19")
    SPLIT = (1, 2)
    HALF = 0.5


class Row(TypedDict):
    at: datetime
    note: NotRequired[str]


class Price(pydantic.BaseModel):
    unit_amount: Decimal = pydantic.Field(alias="unitAmount")
    count: int = 1
    note: str | None = None


class Prepared(pydantic.BaseModel):
    at: datetime
    count: int

    @pydantic.model_validator(mode="before")
    @classmethod
    def prepare(cls, given: Any) -> Any:
        return given


class Login(pydantic.BaseModel):
    password: pydantic.SecretStr


def task_of(kind: Any) -> Task:
    return Task("test", queue="work", payload=kind)


def read(kind: Any, text: str) -> Any:
    return task_of(kind).read_payload(read_json(text.encode(), exact=True))


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        (int, 2**63 - 1, "9223372036854775807"),
        (UserId, 7, "7"),
        (datetime, NOON, '"2031-03-04T12:00:00Z"'),
        (date, NOON.date(), '"2031-03-04"'),
        (Decimal, Decimal("0.00000010"), '"0.00000010"'),
        (dict[UUID, Colour], {UUID(int=1): Colour.RED}, '{"00000000-0000-0000-0000-000000000001":"red"}'),
        (dict[int, bool], {1: True}, '{"1":true}'),
        (dict[UserId, dict[Level, int]], {1: {Level.HIGH: 3}}, '{"1":{"2":3}}'),
        (list[Rate], list(Rate), '["0.19",[1,2],0.5]'),
        (Days[int], Days([NOON.date()], 1), '{"items":["2031-03-04"],"owner":1}'),
        (tuple[int, Literal["a"]], (1, "a"), '[1,"a"]'),
        (frozenset[str], frozenset("a"), '["a"]'),
        (list[int | Tree | None], [1, None, Tree("a")], '[1,null,{"name":"a","branches":[]}]'),
        (
            Tree,
            Tree("a", [Tree("b")], "c"),
            '{"name":"a","branches":[{"name":"b","branches":[]}],"note":"c"}',
        ),
        (Page[date], Page([NOON.date()]), '{"items":["2031-03-04"]}'),
        (Row, {"at": NOON}, '{"at":"2031-03-04T12:00:00Z"}'),
        (
            Page[Price],
            Page([Price(unitAmount=Decimal("1.50"))]),
            '{"items":[{"unitAmount":"1.50","count":1}]}',
        ),
        (Prepared, Prepared(at=NOON, count=1), '{"at":"2031-03-04T12:00:00Z","count":1}'),
    ],
)
def test_a_value_comes_back_from_its_json(kind: Any, value: Any, text: str) -> None:
    assert read(kind, text) == value
    for native in (value, read(kind, text)):
        assert write_json(task_of(kind).job(native).payload).decode() == text


@pytest.mark.parametrize("digits", ["19.90", "1.0", "12345678901234567890.123456789", "5"])
def test_a_json_number_is_read_exactly_as_a_decimal(digits: str) -> None:
    assert str(read(Decimal, digits)) == digits
    assert str(read(Price, f'{{"unitAmount":{digits}}}').unit_amount) == digits
    assert type(read(list[Any], f"[{digits}]")[0]) in (int, float)


@pytest.mark.parametrize(
    ("kind", "text", "problem"),
    [
        (int, "true", "payload must be an integer, not True"),
        (float, "1e400", "must be a finite number"),
        (Decimal, '"NaN"', "must be a decimal"),
        (Decimal, "true", "must be a decimal"),
        (datetime, '"2031-03-04T12:00:00"', "with an offset"),
        (date, '"2031-02-30"', "YYYY-MM-DD"),
        (Literal[1], "true", "one of 1"),
        (dict[int, int], '{"a":1}', "payload.a must be an integer"),
        (Colour, '"blue"', "one of 'red'"),
        (Tree, '{"name":"a","branches":[{"name":"b"},{}]}', "payload.branches[1].name is missing"),
        (Tree, '{"name":""}', "a tree needs a name"),
        (int | Tree, '{"name":3}', "payload.name must be a string"),
        (dict[str, int], '{"a\\nb":"1"}', "payload['a\\nb'] must be an integer"),
        (Page[Price], '{"items":[{"unitAmount":1,"count":"3"}]}', "payload.items[0].count is not valid"),
        (Prepared, '{"at":"2031-03-04T12:00:00Z","count":"3"}', "payload.count is not valid"),
        (Prepared, '{"at":"soon","count":3}', "payload.at is not valid"),
    ],
)
def test_json_that_does_not_fit_names_its_field(kind: Any, text: str, problem: str) -> None:
    with pytest.raises(InvalidPayload) as raised:
        read(kind, text)
    assert problem in str(raised.value)


def endless_tree() -> Tree:
    tree = Tree("a")
    tree.branches.append(tree)
    return tree


@pytest.mark.parametrize(
    ("kind", "value", "problem"),
    [
        (Row, {"at": NOON.replace(tzinfo=None)}, "payload.at must be a datetime with a time zone"),
        (Tree, {"name": "a"}, "must be an instance of Tree"),
        (Tree, endless_tree(), "contains itself"),
        (dict[int | None, int], {None: 1}, "must be under a key that is written as a string"),
        (list[str], "abc", "must be a list"),
        (Decimal, 0.1, "must be a finite Decimal"),
        (Price, Price.model_construct(count=1), "payload.unitAmount is missing"),
        (Login, Login(password=pydantic.SecretStr("x")), "payload.password is a secret"),
    ],
)
def test_a_value_that_does_not_fit_is_not_enqueued(kind: Any, value: Any, problem: str) -> None:
    with pytest.raises(InvalidPayload) as raised:
        task_of(kind).job(value)
    assert problem in str(raised.value)


def test_a_type_that_json_cannot_hold_is_refused_at_once() -> None:
    @dataclass
    class Salted:
        salt: InitVar[str]

    with pytest.raises(TypeError, match="cannot carry Salted"):
        task_of(Salted)
    with pytest.raises(TypeError, match="cannot carry <class 'bytes'>"):
        task_of(Page[bytes])


def test_a_calls_options_lie_over_the_tasks() -> None:
    task = Task(
        "t",
        queue="q",
        delay_seconds=5,
        priority=1,
        retry={"jitter": 0, "base_seconds": 1},
        metadata={"a": "1"},
    )
    job = task.job(
        1, run_at=NOON, priority=None, retry={"base_seconds": timedelta(minutes=1)}, metadata={"b": "2"}
    )
    assert job.to_dict() == {
        **{"queue": "q", "type": "t", "payload": 1, "runAt": NOON, "priority": 1},
        **{"retry": {"jitter": 0, "baseSeconds": 60}, "metadata": {"a": "1", "b": "2"}},
    }
    task.job(1).metadata["c"] = "3"
    assert pickle.loads(pickle.dumps(task)).job(1).metadata == {"a": "1"}
    with pytest.raises(TypeError, match="'delay' is not a job option"):
        task.job(1, delay=5)  # type: ignore[call-arg]

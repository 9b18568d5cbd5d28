"""The API's calculation of one session."""

from typing import Annotated, Any

from django.http import QueryDict
from ninja import Router
from pydantic import BaseModel, BeforeValidator, Field

from clubsite.api.base import Number, Strict, answers, few_keys, fields_of
from clubsite.forms.calculator import MAX_PLAYERS, SEAT, Calculator
from core.figures import digits
from core.messages import Refusal, gettext_noop
from ratings.rulebook import OVERALL, Rulebook

router = Router()
Parameters = Annotated[dict[str, Number | None], BeforeValidator(few_keys)]


class Contender(Strict):
    rating: Number
    score: Number
    sessions: int | None = None
    junior: bool | None = None
    walked_out: bool | None = Field(None, description="For the counter.")
    deviation: Number | None = None
    volatility: Number | None = None


class Calculation(Strict):
    system: str | None = Field(None, description="elo, classic, counter or glicko2. The club's if left out.")
    parameters: Parameters = Field({}, description="Such as k, d and w. The club's if left out.")
    players: list[Contender] = Field(min_length=2, max_length=MAX_PLAYERS)


class Step(BaseModel):
    fee: float
    earned: float
    change: float
    rating: float
    deviation: float | None


@router.post("/calculate", auth=None, response=answers(200, list[Step]))
def calculate(request: Any, data: Calculation) -> Any:
    """What one session would do to some ratings. It needs no token, like the calculator."""
    query = QueryDict(mutable=True)
    query.update({name: "" if value is None else digits(value) for name, value in data.parameters.items()})
    if data.system:
        query["system"] = data.system
    for name, (_, default) in SEAT.items():
        values = [getattr(each, name) for each in data.players]
        query.setlist(name, [str(default if value is None else value + 0) for value in values])
    calculator = Calculator(query, Rulebook().system(OVERALL))
    for name in data.parameters.keys() - {each.id for each in calculator.settings.inputs}:
        raise Refusal(gettext_noop("This system has no parameter “%(name)s”."), "parameters", name=name[:40])
    for field, error in [("system", calculator.settings.error), *((each.id, each.error) for each in calculator.inputs)]:
        if error:
            raise Refusal("%(name)s: %(error)s", field, name=field, error=error)
    return [fields_of(stake, *Step.model_fields) for stake in calculator.stakes]

"""Admission control for hosted calls: concurrency, rate limits, backoff and budget."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from threading import Condition

from tenacity import RetryCallState, Retrying, wait_exponential_jitter

from plainwhy.llm.base import WriterError
from plainwhy.llm.hosted.chat import ChatCall
from plainwhy.llm.settings import WriterSettings

BACKOFF = wait_exponential_jitter(multiplier=0.5, max=32, jitter=0.5)
# A server that has never responded is more likely misconfigured than down.
_MAX_RETRIES_BEFORE_FIRST_SUCCESS = 3


@dataclass(frozen=True, eq=False)
class Permit:
    call: ChatCall
    generation: int


class RateLimiter:
    """Shared by all calls to one server. The first call runs alone, so a configuration error costs one call."""

    def __init__(self, settings: WriterSettings) -> None:
        self._settings = settings
        self._condition = Condition()
        self._in_flight: set[Permit] = set()
        self._concurrency_limit = 1
        self._has_succeeded = False
        self._is_stopped = False
        self._next_start_time = 0.0
        self._generation = 0  # concurrent failures in one generation count once
        self._consecutive_failures = 0
        self._spent_input = self._spent_output = 0

    def start(self) -> None:
        with self._condition:
            self._is_stopped, self._consecutive_failures = False, 0

    def stop(self) -> None:
        with self._condition:
            self._is_stopped = True
            self._condition.notify_all()

    def acquire(self, build_call: Callable[[], ChatCall]) -> Permit | None:
        """Block until a call may start; return None if stopped. The call is built last, as capabilities may change."""
        with self._condition:
            while not self._is_stopped:
                if len(self._in_flight) >= self._concurrency_limit:
                    self._condition.wait()
                elif (delay := self._next_start_time - time.monotonic()) > 0:
                    self._condition.wait(delay)
                elif self._is_within_budget(call := build_call()):
                    self._next_start_time = time.monotonic() + self._compute_interval(call)
                    permit = Permit(call, self._generation)
                    self._in_flight.add(permit)
                    return permit
                elif self._in_flight:
                    self._condition.wait()
                else:
                    raise self._build_budget_error(call)
            return None

    def release(self, permit: Permit, *, input_tokens: int, output_tokens: int) -> None:
        with self._condition:
            self._in_flight.remove(permit)
            self._spent_input += input_tokens
            self._spent_output += output_tokens
            self._condition.notify_all()

    def record_success(self) -> None:
        with self._condition:
            max_concurrency = self._settings.concurrency
            self._concurrency_limit = (
                min(max_concurrency, self._concurrency_limit + 1) if self._has_succeeded else max_concurrency
            )
            self._has_succeeded, self._consecutive_failures = True, 0

    def back_off(self, permit: Permit, *, retry_after: float | None, is_rate_limit: bool) -> bool:
        """Delay all calls and halve the concurrency. Return False if the retries are exhausted."""
        with self._condition:
            delay = retry_after or 0
            if permit.generation == self._generation:
                delay = delay or _compute_backoff(self._consecutive_failures + 1)
                self._generation += 1
                self._consecutive_failures += 1
                self._concurrency_limit = max(1, min(self._concurrency_limit, len(self._in_flight)) // 2)
            self._next_start_time = max(self._next_start_time, time.monotonic() + delay)
            max_retries = self._settings.retries
            allow_all_retries = self._has_succeeded or is_rate_limit or retry_after
            return self._consecutive_failures <= (
                max_retries if allow_all_retries else min(max_retries, _MAX_RETRIES_BEFORE_FIRST_SUCCESS)
            )

    def _compute_interval(self, call: ChatCall) -> float:
        """Return the seconds until the next call. Providers also enforce per-minute limits over shorter windows."""
        rates = (
            (1, self._settings.requests_per_minute),
            (call.input_tokens + call.max_output_tokens, self._settings.tokens_per_minute),
        )
        return max((60 * amount / limit for amount, limit in rates if limit), default=0)

    def _is_within_budget(self, call: ChatCall) -> bool:
        """Return whether the budget covers the maximum usage of `call` and of all calls in flight."""
        budget, prices = self._settings.budget, self._settings.prices
        calls = [call, *(permit.call for permit in self._in_flight)]
        input_tokens = self._spent_input + sum(item.max_input_tokens for item in calls)
        output_tokens = self._spent_output + sum(item.max_output_tokens for item in calls)
        if budget.tokens is not None and input_tokens + output_tokens > budget.tokens:
            return False
        return (
            budget.money is None or prices is None or prices.compute_cost(input_tokens, output_tokens) <= budget.money
        )

    def _build_budget_error(self, call: ChatCall) -> WriterError:
        prices = self._settings.prices
        cost = f", costing {prices.compute_cost(self._spent_input, self._spent_output):.4g}" if prices else ""
        return WriterError(
            f"The budget for {self._settings.spec} does not cover the next call, which may take "
            f"{call.max_input_tokens + call.max_output_tokens} tokens; {self._spent_input + self._spent_output} are "
            f"spent{cost}. Raise writer.budget and run again."
        )


def _compute_backoff(attempt_number: int) -> float:
    """Return the delay in seconds. All calls share one attempt count, so tenacity's per-call loop does not apply."""
    state = RetryCallState(Retrying(), None, (), {})
    state.attempt_number = attempt_number
    return BACKOFF(state)

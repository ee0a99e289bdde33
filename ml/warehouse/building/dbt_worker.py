"""A process that runs one dbt command, read from stdin, and reports as JSON lines on stdout.

dbt keeps global state and holds the database open, so it gets a process of its own.
"""

import gc
import json
import os
import sys
import threading
from typing import Any

PROBE_PREFIX = "icurisk probe "
_sending = threading.Lock()


def send(**message: object) -> None:
    with _sending:
        print(json.dumps(message), flush=True)


def forward(event: Any) -> None:
    kind, data = event.info.name, event.data
    if kind == "NodeStart":
        send(started=data.node_info.node_name)
    elif kind == "NodeFinished":
        name, result = data.node_info.node_name, data.run_result
        send(finished=name)
        # Reported at once: cancelling the other steps raises errors that would hide this one.
        if result.status in ("error", "fail"):
            send(failure={"name": name, "status": result.status, "message": result.message})
    elif kind == "ConcurrencyLine":
        send(total=data.node_count)
    elif kind == "JinjaLogDebug" and data.msg.startswith(PROBE_PREFIX):
        send(probe=json.loads(data.msg.removeprefix(PROBE_PREFIX)))
    elif kind == "SQLQuery":
        node = data.node_info
        send(sql=data.sql, resource_type=node.resource_type, name=node.node_name)


def exit_with_parent() -> None:
    os.read(0, 1)  # returns when the parent closes the pipe or dies
    os._exit(1)


def main() -> None:
    gc.disable()  # the process is short-lived, and collecting takes a fifth of dbt's time
    from dbt.cli.main import dbtRunner

    job = json.loads(sys.stdin.readline() or sys.exit(1))
    threading.Thread(target=exit_with_parent, daemon=True).start()
    os.environ.update(job["environment"])
    outcome = dbtRunner(callbacks=[forward]).invoke(job["arguments"])

    # Hooks and parsing fail outside any step.
    results = getattr(outcome.result, "results", [])
    errors = [result.message for result in results if result.status == "error"]
    message = str(errors[0] if errors else outcome.exception)
    send(
        failure=None if outcome.success else {"name": "dbt", "status": "error", "message": message}
    )
    os._exit(0)


if __name__ == "__main__":
    main()

"""An audit's report, for a person."""

from collections.abc import Sequence

from podium.cli._terminal import say
from podium.domain.audit.findings import counted
from podium.domain.audit.report import AuditFailure, Report
from podium.domain.matches.commands import Result


def print_report(report: Report) -> None:
    match = report.match
    say(f"{report.stream} ({match.game}, rules {match.rules})" if match else report.stream)
    say()
    for check in report.checks:
        mark, colour = ("ok", None) if check.ok else ("FAILED", "red")
        say(f"  {mark:<7}{check.name:<12}{check.detail}", colour)
    say()
    if report.failure:
        say(failure_line(report.stream, report.failure), "red")
        return
    if match:
        players = [f"player {player}" if player else "bot" for player in match.players]
        print_podium(match.result, [f"seat {n}, {who}" for n, who in enumerate(players)])
        if any(each.signed for each in match.signed):
            say()
            say("Signed, after a fair deal" if match.fair_deal else "Signed")
            for each in match.signed:
                say(f"  seat {each.seat}: {each.signed:,} of {counted(each.commands, 'command')}")
    elif championship := report.championship:
        say(f"Standings ({championship.game}, {championship.status})")
        for row in championship.standings:
            say(f"  {row.rank:>2}. entrant {row.entrant}: {counted(row.points, 'point')}")
    else:
        say("Cards granted" if report.cards else "No card has been granted.")
        for granted in report.cards or ():
            say(f"  {granted.set}/{granted.card}, by entry {granted.seq}")
    say()
    say("Not proved")
    for caveat in report.not_proved:
        say(f"  - {caveat.detail}", "yellow")
    say()
    if report.log:
        say(f"Signed by {report.log.key}")
    say("Verified: every check holds.", "green")


def print_podium(result: Result | None, names: Sequence[str]) -> None:
    if result is None:
        say("No podium: the match was called off before it started.")
        return
    say(f"Podium ({result.reason})")
    for placing in result.podium:
        say(f"  {placing.place:>2}. {names[placing.seat]}: score {placing.score}")


def failure_line(stream: str, failure: AuditFailure) -> str:
    entry = "" if failure.seq is None else f" at entry {failure.seq}"
    other = "" if failure.stream == stream else f" in {failure.stream}"
    return f"NOT VERIFIED{entry}{other}: {failure.reason}"

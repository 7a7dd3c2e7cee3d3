"""Learns Florence by trial and error in memory, then plays a match on a server.

python trained_bot.py http://127.0.0.1:8000

It saves what it learnt in weights.json, so that `choose` can also play by itself:

podium simulate florence --bots trained_bot:choose
podium bot http://127.0.0.1:8000 trained_bot:choose --game florence
"""

import json
import random
import secrets
import sys
from functools import cache, partial
from pathlib import Path

from podium.client import BotSeat, Client, MySeat
from podium.games import Table, choices
from podium.installed import editions, seeded_box

FLORENCE = editions()["florence"]
BOX = seeded_box(FLORENCE)
WEIGHTS = Path("weights.json")


def features(choice):
    effects = choice.effects
    return [effects.points, effects.replaces is not None, choice.risk == "danger"]


def choose_by(weights, turn):
    def worth(choice):
        return sum(weight * value for weight, value in zip(weights, features(choice), strict=True))

    return max(choices(FLORENCE, turn), key=worth).action


def mean_lead(weights, seeds):
    """How far these weights finish ahead of the random bot, on average."""
    lead = 0
    for seed in seeds:
        table = Table(BOX, [MySeat(), BotSeat("random")], seed)
        podium = table.play_out(partial(choose_by, weights)).podium
        lead += sum(each.score if each.seat == 0 else -each.score for each in podium)
    return lead / len(seeds)


def train(weights, steps=15, seeds=range(12)):
    luck, best = random.Random(1), mean_lead(weights, seeds)
    for _ in range(steps):
        trial = [weight + luck.gauss(0, 1) for weight in weights]
        if (lead := mean_lead(trial, seeds)) > best:
            weights, best = trial, lead
    return weights


@cache
def learnt():
    return json.loads(WEIGHTS.read_text())


def choose(turn):
    return choose_by(learnt(), turn)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python trained_bot.py URL")
    untrained, unseen = [0, 0, 0], range(100, 140)
    WEIGHTS.write_text(json.dumps(train(untrained)))
    leads = {"before": mean_lead(untrained, unseen), "after": mean_lead(learnt(), unseen)}
    with Client(sys.argv[1]) as client:
        client.register(f"Learner {secrets.token_hex(3)}", bot=True)
        match = client.play(client.matches.create("florence", [MySeat(), BotSeat()]), choose)
    print(json.dumps({"lead": leads, "match": match.id}))

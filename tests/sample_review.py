"""A small collection whose themes and trends are known."""

import random

TOPICS = {
    "sea": ["tidal turbine", "wave energy", "mooring", "blade fatigue", "seabed", "corrosion"],
    "ward": ["sepsis", "ventilation", "delirium", "sedation", "nursing", "antibiotics"],
    "farm": ["wheat", "drought", "irrigation", "soil carbon", "crop yield", "fertiliser"],
}


def _review():
    """Ninety papers on three topics, and one duplicate. Only the latest years have "drones"."""
    chance, rows = random.Random(0), []
    for number in range(90):
        topic, year = list(TOPICS)[number % 3], 2015 + number // 10
        phrases = chance.sample(TOPICS[topic], 3) + ["drones"] * (topic == "farm" and year > 2020)
        rows.append(
            {
                "id": f"p{number}",
                "title": f"Paper {number} on {phrases[0]}",
                "abstract": f"We measured {phrases[1]} and {phrases[2]}.",
                "keyphrases": [*phrases, "study"],
                "year": year,
                "doi": f"10.1000/{topic}.{number}",
            }
        )
    return [*rows, {"id": "copy", "title": "PAPER 0", "doi": "https://doi.org/10.1000/SEA.0"}]


REVIEW = _review()

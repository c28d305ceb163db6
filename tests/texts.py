"""Invented news for the tests."""

BIASED = (
    "The arrogant senator rammed through his reckless, disastrous scheme with utter contempt for ordinary families."
)
NEUTRAL = "The committee met on Tuesday and approved the budget by a vote of 7 to 4."
FACTS = [
    "The Eastmere city council voted 7 to 4 on Tuesday to introduce a toll on the harbour bridge.",
    "Drivers will pay two dollars a crossing from 1 March.",
    "The city expects to raise 18 million dollars a year.",
    "The bridge opened in 1962 and carries about 25,000 vehicles a day.",
    "An inspection last spring found corrosion in four of its twelve piers.",
    "Buses and ambulances will not be charged.",
    "Repairs are scheduled to begin in September and to last two years.",
    "A public hearing on further exemptions will be held on 12 February.",
]
RANTS = [
    "The arrogant council rammed through this disastrous cash grab with utter contempt for working families.",
    "Its clueless leaders are treating commuters like a piggy bank.",
    "It is yet another shameless stunt from a bloated bureaucracy that has squandered every cent.",
    "These radical zealots will stop at nothing to impose their insane agenda.",
    "The spineless mayor, a pathetic puppet of greedy lobbyists, cheered the outrageous scheme.",
    "Only a fool would believe their ridiculous lies.",
]
VOICES = [
    "“The bridge needs repairs, and those who use it should share the cost,” said Dana Whitlock.",
    "Marco Ferrante, who owns a delivery firm, said the toll would cost his business 40,000 dollars a year.",
    "“Our members cannot afford it,” Priya Raman told reporters.",
]
PLAIN_ARTICLE = "\n\n".join(FACTS)
SLANTED_ARTICLE = "\n\n".join([FACTS[0], *RANTS, VOICES[0]])
ASPECTS = ["tone", "sources", "balance", "framing", "examples"]


def long_report(days=40):
    """Balanced, with its last speaker at the very end."""
    traffic = [f"On day {day} of the survey, {24_000 + 37 * day:,} vehicles crossed the bridge." for day in range(days)]
    return "\n\n".join([*FACTS, VOICES[0], *traffic[: days // 2], VOICES[1], *traffic[days // 2 :], VOICES[2]])


CASINOS = "The city should allow casinos"
PRO_CASINO = [
    "Casinos would create 3,000 jobs and bring the city 40 million dollars in taxes a year.",
    "Allowing casinos is a wonderful idea that will benefit everyone in the city.",
]
ANTI_CASINO = [
    "Casinos increased crime and gambling addiction by 30 percent in the cities that allowed them.",
    "Casinos ruin families and should never be allowed in our city.",
]
OFF_TOPIC = "My aunt loves to bake lemon cake on Sundays."
CASINO_ARTICLE = "\n\n".join([*PRO_CASINO, *ANTI_CASINO, OFF_TOPIC])

_STORIES = {
    "the mayor": "in the row over the harbour bridge toll",
    "the union": "in the teachers' strike over school pay",
}
_PRAISE = ["brilliant", "heroic", "wonderful", "courageous", "admirable", "inspiring"]
_BLAME = ["corrupt", "pathetic", "disgraceful", "clueless", "spineless", "shameless"]


def divided_press():
    """Two stories, on each of which three outlets praise someone and three others blame them."""
    articles = []
    for who, where in _STORIES.items():
        for outlet in range(6):
            words = _PRAISE if outlet < 3 else _BLAME
            sentences = [
                f"Eastmere has seen how utterly {word} and {words[outlet]} {who} is {where}, for {11 + outlet} weeks."
                for word in words
            ]
            title = f"Eastmere <b>view</b> {outlet} on {who} {where}"
            url = f"https://paper{outlet}.test/{who.split()[1]}"
            articles.append({"title": title, "text": " ".join(sentences), "outlet": f"Paper {outlet}", "url": url})
    return articles

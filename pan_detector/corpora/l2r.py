"""Learning to Rewrite (Hao et al. 2024, CC BY 3.0): many domains, rewritten by three LLMs."""

from collections.abc import Iterator
from pathlib import Path

from .counterpart import Counterpart, load_json

_MODELS = {"GPT-3-Turbo": "gpt-3.5-turbo", "GPT-4o": "gpt-4o", "Llama-3-70B": "llama-3-70b"}
# Domains that draw on the same kind of human text as another publisher count as that source,
# so that leaving a source out leaves all of it out. TravelTourism repeats TechnicalWriting's abstracts.
_DOMAINS = {
    "AcademicResearch": ("arxiv", "abstract"),
    "ArtCulture": ("wikipedia", "encyclopedia"),
    "Business": ("wikipedia", "encyclopedia"),
    "EducationMaterial": ("student-essays", "essay"),
    "Entertainment": ("film-reviews", "review"),
    "Environmental": ("climate-reports", "report"),
    "Finance": ("finance-forum", "forum"),
    "FoodCusine": ("food-reviews", "review"),
    "GovernmentPublic": ("wikipedia", "encyclopedia"),
    "LegalDocument": ("court-opinions", "legal"),
    "LiteratureCreativeWriting": ("writingprompts", "fiction"),
    "MedicalText": ("pubmed", "abstract"),
    "NewsArticle": ("xsum", "news"),
    "OnlineContent": ("blogs", "forum"),
    "PersonalCommunication": ("dialogues", "dialogue"),
    "ProductReview": ("yelp", "review"),
    "Religious": ("scripture", "scripture"),
    "Sports": ("wikipedia", "encyclopedia"),
    "TechnicalWriting": ("arxiv", "abstract"),
    "TravelTourism": ("arxiv", "abstract"),
}


def read(root: Path) -> Iterator[Counterpart]:
    for domain, (source, genre) in _DOMAINS.items():
        humans = load_json(root / domain / "human.json")
        for name, model in _MODELS.items():
            for human, machine in zip(humans, load_json(root / domain / f"{name}.json"), strict=True):
                yield Counterpart(human, machine, source, genre, model, "rewritten")

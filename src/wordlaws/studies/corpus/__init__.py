"""Many documents, measured into a folder that a later run resumes."""

from wordlaws.studies.corpus.folder import load_corpus
from wordlaws.studies.corpus.run import corpus
from wordlaws.studies.corpus.summary import CorpusStudy

__all__ = ["CorpusStudy", "corpus", "load_corpus"]

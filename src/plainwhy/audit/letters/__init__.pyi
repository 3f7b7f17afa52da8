from .builder import Letter as Letter
from .builder import write_letter as write_letter
from .types import Controller as Controller
from .types import Language as Language
from .types import LetterDecision as LetterDecision

-- One row per track and period, with the spread of its adjusted scores.
from analysis.measure_spreads('adjusted')

"""Every projection that a node keeps."""

from podium.projections.card_holders import CARD_HOLDERS
from podium.projections.championships import CHAMPIONSHIP_PROJECTIONS
from podium.projections.chart_keeping import CHARTS
from podium.projections.match_list import MATCH_LIST
from podium.projections.projection import Projection

PROJECTIONS: tuple[Projection, ...] = (MATCH_LIST, CHARTS, CARD_HOLDERS, *CHAMPIONSHIP_PROJECTIONS)

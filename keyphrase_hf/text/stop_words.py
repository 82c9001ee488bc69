"""English function words. Content words such as "system" are left out on purpose."""

_WORDS = """
a about above across after again against all almost along already also although always am among an
and another any are around as at be because been before being below between beyond both but by can
cannot could did do does doing done down due during each either else especially etc even ever every
few for from further furthermore had has have having he hence her here hers herself him himself his
how however i if in instead into is it its itself just least less many may me might more moreover
most much must my myself namely neither nevertheless no nor not now of off often on once one ones
only onto or other others otherwise our ours ourselves out over own per perhaps quite rather s same
several shall she should since so some still such t than that the their theirs them themselves then
there thereby therefore these they this those though through throughout thus to together too toward
towards under unless until up upon us very via was we were what when whenever where whereas whereby
whether which while who whom whose why will with within without would yet you your yours
"""
STOP_WORDS = frozenset(_WORDS.split())

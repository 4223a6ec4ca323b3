from phionyx_gate.decide.rules.declaration import changed_sources as changed_sources
from phionyx_gate.decide.rules.declaration import undeclared as undeclared

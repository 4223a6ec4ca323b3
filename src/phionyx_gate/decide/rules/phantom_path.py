from phionyx_gate.decide.rules.declaration import is_unchanged as is_unchanged

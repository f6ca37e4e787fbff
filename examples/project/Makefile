CFA ?= ../../boxwood
CFAFLAGS ?= -O2

report: report.o statistics.o
	$(CFA) $(CFAFLAGS) $^ -o $@

%.o: %.cfa
	$(CFA) $(CFAFLAGS) -MMD -MP -c $< -o $@

-include report.d statistics.d

package boxwood.emit;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Pragmas;
import boxwood.diagnostics.Span;
import boxwood.types.Attribute;
import java.util.ArrayList;
import java.util.List;

/** Prints a C unit as text that needs no preprocessing. */
public final class Printer {
  /**
   * Warnings that the translation itself provokes: it drops {@code const}, declares library
   * functions in its own terms, and makes parameters, labels and addresses that the user never
   * wrote. Each C compiler knows only some of them.
   */
  private static final List<String> SILENCED =
      List.of(
          "pragmas",
          "unknown-warning-option",
          "address",
          "address-of-packed-member",
          "alloca",
          "attributes",
          "bad-function-cast",
          "builtin-declaration-mismatch",
          "builtin-requires-header",
          "c++-compat",
          "cast-align",
          "cast-function-type",
          "cast-qual",
          "declaration-after-statement",
          "deprecated-non-prototype",
          "discarded-qualifiers",
          "for-loop-analysis",
          "ignored-attributes",
          "implicit-fallthrough",
          "incompatible-library-redeclaration",
          "incompatible-pointer-types-discards-qualifiers",
          "initializer-overrides",
          "missing-braces",
          "missing-field-initializers",
          "missing-prototypes",
          "missing-variable-declarations",
          "override-init",
          "pointer-arith",
          "pointer-bool-conversion",
          "redundant-decls",
          "self-assign",
          "static-in-inline",
          "strict-aliasing",
          "strict-prototypes",
          "switch-default",
          "switch-unreachable",
          "tautological-pointer-compare",
          "unknown-attributes",
          "unneeded-internal-declaration",
          "unused-but-set-parameter",
          "unused-function",
          "unused-label",
          "unused-parameter",
          "vla");

  private final StringBuilder out = new StringBuilder();
  private final Identifiers identifiers;
  private final ExpressionPrinter expressions;
  private final ReferenceTypes references;
  private final Lines lines;
  private final PragmaRegions regions;
  private boolean inFunction;

  private Printer(boolean lineMarkers, Debugging debugging) {
    identifiers = new Identifiers(debugging);
    expressions = new ExpressionPrinter(out, identifiers);
    references = new ReferenceTypes(identifiers, debugging.showsData());
    lines = new Lines(out, lineMarkers);
    regions = new PragmaRegions(lines);
  }

  public static CText print(CUnit unit, boolean lineMarkers, Debugging debugging) {
    var printer = new Printer(lineMarkers, debugging);
    printer.reserveSymbols(unit);
    printer.unit(unit);
    unit.shownTags().forEach(printer.identifiers::show);
    return new CText(printer.out.append('\n').toString(), printer.identifiers.shownNames());
  }

  private void reserveSymbols(CUnit unit) {
    for (CUnit.Prototype prototype : unit.prototypes()) {
      reserve(prototype.name(), prototype.asmLabel());
    }
    for (CStmt global : unit.globals()) {
      if (global instanceof CStmt.Declare variable) {
        reserve(variable.name(), variable.asmLabel());
      }
    }
  }

  private void reserve(Name name, @Nullable String asmLabel) {
    if (name.isExact()) {
      identifiers.reserve(name.wish());
    }
    if (asmLabel != null) {
      identifiers.reserve(asmLabel.replace("\"", "").strip());
    }
  }

  private void unit(CUnit unit) {
    lines.leaveSource();
    for (String warning : SILENCED) {
      lines.alone("#pragma GCC diagnostic ignored \"-W" + warning + "\"");
    }
    for (String text : unit.support()) {
      lines.alone(text.stripTrailing());
    }
    for (String tag : unit.tags()) {
      lines.alone(tag + ";");
    }
    for (CUnit.TypeDefinition definition : unit.types()) {
      typeDefinition(definition);
    }
    int endOfTypes = out.length();
    for (CUnit.Prototype prototype : unit.prototypes()) {
      lines.next();
      out.append(prototype.specifiers());
      expressions.declaration(prototype.type(), identifiers.declareFunction(prototype.name()));
      asmLabel(prototype.asmLabel());
      expressions.attributes(prototype.attributes());
      out.append(';');
    }
    statements(unit.globals());
    for (CUnit.Function function : unit.functions()) {
      function(function);
    }
    regions.defineAsAt(Span.BUILT_IN);
    out.insert(endOfTypes, references.definitions());
  }

  private void typeDefinition(CUnit.TypeDefinition definition) {
    if (definition instanceof CUnit.Typedef typedef) {
      lines.alone("typedef ");
      expressions.declaration(typedef.type(), typedef.name());
      expressions.attributes(typedef.attributes());
      out.append(';');
    } else if (definition instanceof CUnit.Struct struct && struct.packing() != 0) {
      lines.alone("#pragma pack(push, " + struct.packing() + ")");
      struct(struct);
      lines.alone("#pragma pack(pop)");
    } else {
      struct((CUnit.Struct) definition);
    }
  }

  private void struct(CUnit.Struct struct) {
    lines.alone(struct.tag() + " {");
    for (CUnit.Field field : struct.fields()) {
      lines.alone("  ");
      expressions.declaration(field.type(), field.name());
      if (field.bitWidth() >= 0) {
        out.append(" : ").append(field.bitWidth());
      }
      expressions.attributes(field.attributes());
      out.append(';');
    }
    lines.alone("}");
    expressions.attributes(struct.attributes());
    out.append(';');
  }

  private void function(CUnit.Function function) {
    CUnit.Prototype prototype = function.prototype();
    int scope = identifiers.enterScope();
    inFunction = true;
    identifiers.enterFunction();
    identifiers.noteDefined(prototype.name());
    regions.warnAsAt(function.location().at());
    regions.defineAsAt(function.governed());
    lines.alone("");
    for (Attribute attribute : prototype.attributes()) {
      if (attribute.name().equals(Attribute.PRAGMA)) {
        lines.alone(attribute.arguments().getFirst());
      }
    }
    lines.moveTo(function.location());
    lines.next();
    if (!function.attributes().isEmpty()) {
      expressions.attributes(function.attributes());
      out.append(' ');
    }
    out.append(prototype.specifiers());
    expressions.header(
        withReferences(function), identifiers.of(prototype.name()), function.parameters());
    out.append(' ');
    var body = new ArrayList<CStmt>();
    for (String pragma : Pragmas.at(function.governed(), Pragmas.Family.FLOATING)) {
      body.add(new CStmt.Verbatim(List.of(pragma), List.of()));
    }
    body.addAll(function.body());
    block(body);
    identifiers.leaveScope(scope);
    identifiers.leaveFunction();
  }

  private CType.Function withReferences(CUnit.Function function) {
    CType.Function type = function.prototype().type();
    var parameters = new ArrayList<CType>();
    for (Name name : function.parameters()) {
      parameters.add(references.of(name, type.parameters().get(parameters.size())));
    }
    return new CType.Function(type.result(), parameters, type.variadic());
  }

  private void block(List<CStmt> statements) {
    int scope = identifiers.enterScope();
    out.append('{');
    lines.indent(1);
    statements(statements);
    lines.indent(-1);
    lines.next();
    out.append('}');
    identifiers.leaveScope(scope);
  }

  private void statements(List<CStmt> statements) {
    for (CStmt statement : statements) {
      if (statement instanceof CStmt.Group group) {
        statements(group.statements());
      } else if (statement instanceof CStmt.Location location) {
        regions.warnAsAt(location.at());
        if (!inFunction) {
          regions.defineAsAt(location.at());
        }
        lines.moveTo(location);
      } else if (statement instanceof CStmt.Verbatim verbatim) {
        verbatim(verbatim);
      } else {
        lines.next();
        statement(statement);
      }
    }
  }

  private void verbatim(CStmt.Verbatim verbatim) {
    lines.alone(verbatim.texts().getFirst());
    for (int index = 0; index < verbatim.operands().size(); index++) {
      expressions.print(verbatim.operands().get(index));
      out.append(verbatim.texts().get(index + 1));
    }
  }

  private void statement(CStmt statement) {
    switch (statement) {
      case CStmt.Evaluate evaluate -> simple("", evaluate.expression());
      case CStmt.Declare declare -> declare(declare);
      case CStmt.Block block -> block(block.statements());
      case CStmt.If choice -> choice(choice);
      case CStmt.Return(CExpr value) -> simple(value == null ? "return" : "return ", value);
      case CStmt.Label label -> out.append(identifiers.label(label.name())).append(":;");
      case CStmt.Goto jump ->
          out.append("goto ").append(identifiers.label(jump.label())).append(';');
      case CStmt.For loop -> loop(loop);
      case CStmt.DoWhile loop -> {
        out.append("do ");
        block(loop.body());
        lines.moveTo(loop.test());
        lines.next();
        head("while", loop.condition());
        out.append(';');
      }
      case CStmt.Switch choice -> {
        head("switch", choice.value());
        block(choice.body());
      }
      case CStmt.Case label -> caseLabel(label);
      case CStmt.ComputedGoto jump -> simple("goto ", new CExpr.Dereference(jump.address()));
      case CStmt.Break _ -> out.append("break;");
      case CStmt.Asm asm -> asm(asm);
      case CStmt.Group _, CStmt.Location _, CStmt.Verbatim _ -> statements(List.of(statement));
    }
  }

  private void simple(String start, @Nullable CExpr expression) {
    out.append(start);
    if (expression != null) {
      expressions.print(expression);
    }
    out.append(';');
  }

  private void head(String keyword, CExpr condition) {
    out.append(keyword).append(" (");
    expressions.condition(condition);
    out.append(") ");
  }

  private void declare(CStmt.Declare declare) {
    out.append(declare.specifiers());
    if (!declare.specifiers().contains("extern")) {
      identifiers.noteDefined(declare.name());
    }
    expressions.declaration(
        references.of(declare.name(), declare.type()), identifiers.declare(declare.name()));
    asmLabel(declare.asmLabel());
    expressions.attributes(declare.attributes());
    if (declare.cleanup() != null) {
      out.append(" __attribute__((cleanup(")
          .append(identifiers.of(declare.cleanup()))
          .append(")))");
    }
    CExpr initializer = declare.initializer();
    if (initializer == null) {
      out.append(';');
    } else {
      simple(
          " = ",
          declare.type() == CBasic.PROMOTED ? new CExpr.Prefix("+", initializer) : initializer);
    }
  }

  private void asmLabel(@Nullable String label) {
    if (label != null) {
      out.append(" __asm__(").append(label).append(')');
    }
  }

  /** Prints a chain of {@code else if} without nesting, which clang limits. */
  private void choice(CStmt.If first) {
    CStmt.If choice = first;
    while (true) {
      head("if", choice.condition());
      block(choice.then());
      List<CStmt> otherwise = CStmt.flatten(choice.otherwise());
      if (otherwise.isEmpty()) {
        return;
      }
      out.append(" else ");
      if (!(otherwise.size() == 2
          && otherwise.get(0) instanceof CStmt.Location location
          && otherwise.get(1) instanceof CStmt.If next)) {
        block(otherwise);
        return;
      }
      lines.moveTo(location);
      lines.next();
      choice = next;
    }
  }

  private void loop(CStmt.For loop) {
    out.append("for (");
    if (loop.start() == null) {
      out.append(';');
    } else {
      statement(loop.start());
    }
    out.append(' ');
    if (loop.condition() != null) {
      expressions.condition(loop.condition());
    }
    out.append("; ");
    if (loop.step() != null) {
      expressions.print(loop.step());
    }
    out.append(") ");
    block(loop.body());
  }

  private void caseLabel(CStmt.Case label) {
    if (label.first() == null) {
      out.append("default");
    } else {
      out.append("case ");
      expressions.print(label.first());
    }
    if (label.last() != null) {
      out.append(" ... ");
      expressions.print(label.last());
    }
    out.append(":;");
  }

  private void asm(CStmt.Asm asm) {
    out.append("__asm__ ")
        .append(String.join(" ", asm.qualifiers()))
        .append('(')
        .append(asm.template());
    for (List<CStmt.AsmItem> section : asm.sections()) {
      String separator = " : ";
      out.append(section.isEmpty() ? separator : "");
      for (CStmt.AsmItem item : section) {
        out.append(separator).append(item.text());
        separator = ", ";
        if (item.operand() != null) {
          out.append('(');
          expressions.print(item.operand());
          out.append(')');
        } else if (item.label() != null) {
          out.append(identifiers.label(item.label()));
        }
      }
    }
    out.append(");");
  }
}

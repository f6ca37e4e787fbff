package boxwood.check.resolve;

import boxwood.check.match.Intrinsics;
import boxwood.check.scope.Defaults;
import boxwood.check.scope.Entry;
import boxwood.check.scope.Key;
import boxwood.check.scope.LifetimeFunctions;
import boxwood.check.scope.OverloadSet;
import boxwood.check.scope.Signature;
import boxwood.check.state.Site;
import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Remark;
import boxwood.syntax.tree.Operator;
import boxwood.types.Aggregate;
import boxwood.types.Basic;
import boxwood.types.Lineage;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import boxwood.types.Types;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Gathers the declarations that a call by name may mean: written, generated and intrinsic. */
public final class Overloads {
  /** The name under which the destructor of a hierarchy member's own part is looked up. */
  static final String PART_DESTRUCTOR = "part destructor";

  private final Site site;
  @Nullable private final Set<Aggregate> structs;

  public Overloads(Site site) {
    this(site, null);
  }

  /** Given the structs that the arguments involve, it need not offer functions that take others. */
  public Overloads(Site site, @Nullable Set<Aggregate> structs) {
    this.site = site;
    this.structs = structs;
  }

  /** Null if one of the types could become any struct, or a pointer to any. */
  @Nullable
  static Set<Aggregate> structsIn(List<List<Type>> operands) {
    var structs = new LinkedHashSet<Aggregate>();
    for (List<Type> types : operands) {
      for (Type type : types) {
        Type value = Types.decay(Types.referent(type)).bare();
        Type object = value instanceof Type.Pointer pointer ? pointer.target().bare() : value;
        if (value == Basic.ZERO
            || value instanceof Type.Tuple
            || (object instanceof TypeVariable variable && variable.isOpen())) {
          return null;
        }
        Aggregate struct = OverloadSet.structIn(type);
        if (struct != null) {
          structs.add(struct);
        }
      }
    }
    return structs;
  }

  /**
   * @param operands the types that each argument may have
   * @param asWitness whether to offer functions for whole tuples, which calls treat piece by piece
   */
  public List<Entry> callable(String name, List<List<Type>> operands, boolean asWitness) {
    return withIntrinsics(declared(name, operands, asWitness), name, operands);
  }

  static List<Entry> withIntrinsics(List<Entry> declared, String name, List<List<Type>> operands) {
    Operator operator = Operator.named(name);
    if (operator == null) {
      return declared;
    }
    var entries = new ArrayList<>(declared);
    entries.addAll(Intrinsics.candidates(operator, operands));
    return entries;
  }

  /** As {@link #callable}, without the built-in operators. */
  public List<Entry> declared(String name, List<List<Type>> operands, boolean asWitness) {
    Operator operator = Operator.named(name);
    if (operator == null) {
      return name.equals(PART_DESTRUCTOR)
          ? partDestructor(operands.getFirst().getFirst())
          : named(name, operands);
    }
    if (operator == Operator.CALL && !operands.isEmpty()) {
      return callOperators(operands.getFirst());
    }
    return Operator.isLifetime(operator)
        ? lifetime(operator, operands, asWitness)
        : site.scope().lookup(new Key.Name(name), structs);
  }

  /** A program that has its own for function pointers keeps them. */
  List<Entry> callOperators(List<Type> callables) {
    List<Entry> entries = site.scope().lookup(new Key.Name(Operator.CALL.identifier()), structs);
    boolean callsPointers = entries.stream().anyMatch(Overloads::callsPointer);
    for (Type callable : callables) {
      if (!callsPointers || Types.functionIn(callable) == null) {
        site.generator().callOperators(site, callable).stream()
            .filter(
                entry ->
                    entries.stream()
                        .noneMatch(other -> other.signature().equals(entry.signature())))
            .toList()
            .forEach(entries::add);
      }
    }
    return entries;
  }

  private static boolean callsPointer(Entry entry) {
    Type.Function function = entry.callable();
    return entry.kind() == Entry.Kind.WRITTEN
        && function != null
        && !function.parameters().isEmpty()
        && Types.functionIn(function.parameters().getFirst()) != null;
  }

  private List<Entry> named(String name, List<List<Type>> operands) {
    List<Entry> found = site.scope().lookup(new Key.Name(name), structs);
    List<Entry> entries =
        found.size() > 1 && !found.getFirst().isFunction() ? Entry.unhidden(found) : found;
    Entry supplied =
        site.generator().supplies(site.scope(), name)
            ? site.generator().function(site, name, operands)
            : null;
    if (supplied != null
        && entries.stream().noneMatch(entry -> entry.signature().equals(supplied.signature()))) {
      entries.add(supplied);
    }
    return entries;
  }

  private List<Entry> partDestructor(Type reference) {
    LifetimeFunctions generated =
        site.scope()
            .tags()
            .tagOf(((Type.Instance) Types.referent(reference).bare()).aggregate())
            .generated();
    return generated == null ? List.of() : generated.partDestructor();
  }

  private List<Entry> lifetime(Operator operator, List<List<Type>> operands, boolean asWitness) {
    var entries = new ArrayList<Entry>();
    var heads = new ArrayList<Key.Head>();
    for (Type first : operands.isEmpty() ? List.<Type>of() : operands.getFirst()) {
      Key.Head head = Key.Head.of(first);
      if (Types.referent(first).bare() instanceof TypeVariable variable && variable.isOpen()) {
        // The call itself must tell which type is meant.
        return site.scope().lookupUnderEveryHead(operator);
      }
      if (!heads.contains(head)) {
        heads.add(head);
        boolean isAbstract = Lineage.isAbstract(Types.referent(first));
        if (isAbstract && asWitness && operator != Operator.DESTROY) {
          continue;
        }
        // A destructor written for a sealed struct handles only its own part of a leaf.
        List<Entry> declared =
            isAbstract && operator == Operator.DESTROY ? List.of() : declared(operator, first);
        entries.addAll(declared);
        if (operator == Operator.CONSTRUCT
            && operands.size() == 2
            && Types.referent(first).bare() instanceof Type.Instance holder
            && holder.aggregate().item() != null) {
          entries.addAll(site.generator().erasingConstructors(site, holder, operands.get(1)));
        }
        LifetimeFunctions generated = generatedFor(Types.referent(first).bare(), asWitness);
        if (generated != null) {
          addUnhidden(generated.entries(operator, operands.size()), declared, entries);
        }
      }
    }
    return entries;
  }

  /** Those that the program or an assertion declares for the head of the type. */
  public List<Entry> declared(Operator operator, Type type) {
    List<Entry> entries = site.scope().lookup(Key.Head.of(type));
    entries.removeIf(entry -> entry.operator() != operator);
    return entries;
  }

  @Nullable
  private LifetimeFunctions generatedFor(Type type, boolean asWitness) {
    if (type instanceof Type.Instance reducer && reducer.aggregate().isReducer()) {
      return Types.isOpen(type)
          ? null
          : site.scope()
              .memory()
              .structural(
                  type,
                  () -> site.generator().lifetimeFunctions(site.remembering().frozen(), reducer));
    }
    if (type instanceof Type.Instance instance) {
      return site.scope().tags().tagOf(instance.aggregate()).generated();
    }
    if (type instanceof Type.Tuple tuple && asWitness && !Types.isOpen(tuple)) {
      return site.scope()
          .memory()
          .structural(
              tuple, () -> site.generator().lifetimeFunctions(site.remembering().frozen(), tuple));
    }
    return null;
  }

  private static void addUnhidden(
      List<Entry> generated, List<Entry> declared, List<Entry> entries) {
    for (Entry entry : generated) {
      Type.Function type = Objects.requireNonNull(entry.callable());
      boolean isConstructor = entry.operator() == Operator.CONSTRUCT;
      boolean replaced = false;
      boolean displaced = false;
      for (Entry other : declared) {
        Type.Function written = Objects.requireNonNull(other.callable());
        replaced |=
            other.signature().equals(entry.signature())
                || (entry.operator() == Operator.ASSIGN && replacesAssignment(written, type))
                || (isConstructor && defaultsCover(other, written, type));
        displaced |=
            isConstructor
                && other.kind() == Entry.Kind.WRITTEN
                && !Types.isCopy(type, false)
                && coversEveryInstance(written);
      }
      if (!replaced && !displaced) {
        entries.add(entry);
      } else if (!replaced && type.forall().isEmpty()) {
        entries.add(entry.deletedCopy(Remark.NO_GENERATED_CONSTRUCTORS));
      }
    }
  }

  /**
   * Whether leaving out default arguments gives a written constructor the parameters of a generated
   * field constructor.
   */
  private static boolean defaultsCover(
      Entry entry, Type.Function written, Type.Function generated) {
    Defaults defaults = entry.defaults();
    int given = generated.parameters().size();
    int omitted = written.parameters().size() - given;
    return defaults != null
        && omitted > 0
        && omitted <= defaults.values().size()
        && !Types.isCopy(generated, false)
        && written.parameters().subList(0, given).equals(generated.parameters());
  }

  private static boolean replacesAssignment(Type.Function written, Type.Function generated) {
    var withoutResult =
        new Type.Function(written.forall(), Basic.VOID, written.parameters(), false);
    return new Signature("", withoutResult)
        .equals(
            new Signature(
                "",
                new Type.Function(generated.forall(), Basic.VOID, generated.parameters(), false)));
  }

  private static boolean coversEveryInstance(Type.Function constructor) {
    return Types.referent(constructor.parameters().getFirst()).bare()
            instanceof Type.Instance instance
        && (instance.aggregate().isLocal()
            || constructor.forall().variables().containsAll(instance.arguments()));
  }
}

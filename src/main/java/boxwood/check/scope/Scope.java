package boxwood.check.scope;

import boxwood.diagnostics.Nullable;
import boxwood.diagnostics.Span;
import boxwood.syntax.Dialect;
import boxwood.syntax.tree.Operator;
import boxwood.typed.Assumption;
import boxwood.typed.Routine;
import boxwood.typed.Term;
import boxwood.types.Aggregate;
import boxwood.types.Assertion;
import boxwood.types.Forall;
import boxwood.types.Type;
import boxwood.types.TypeVariable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The declarations of one block. Each has a sequence number, so that a frozen scope, in which a
 * body is checked long after it was read, sees only what was declared before it.
 */
public final class Scope {
  public enum Kind {
    FILE,
    BLOCK,
    /** A {@code forall} clause or a parameter list: tags declared in it belong further out. */
    CLAUSE,
    AGGREGATE
  }

  /** What all the scopes of a unit share. */
  private static final class Shared {
    int sequence;
    boolean isC;
    boolean hasPolymorphicPointers;
    Consumer<Entry> onDeclaration = _ -> {};
    final TagTable tags = new TagTable();
    final LibraryItems items = new LibraryItems();
    final Set<String> assertedNames = new HashSet<>();
  }

  /** A typedef or type variable, a tag or a trait. */
  private record Numbered<T>(T value, int sequence) {}

  @Nullable private final Scope parent;
  private final Kind kind;
  private final Shared shared;
  private final int parentLimit;
  private final Map<Key, OverloadSet> values = new HashMap<>();
  private final Map<Signature, Entry> signatures = new HashMap<>();
  private final Map<String, Numbered<Type>> types = new HashMap<>();
  private final Map<String, Numbered<Tag>> tags = new HashMap<>();
  private final Map<String, Numbered<Forall>> traits = new HashMap<>();
  private final Map<String, TypeParameters> typeParameters = new HashMap<>(0);
  private Set<String> nestedFunctions = Set.of();
  @Nullable private ScopeMemory memory;
  @Nullable private Aggregate owner;
  @Nullable private Routine routine;
  private boolean affectsAssertions;
  private int assertedNamesSeen;

  private Scope(@Nullable Scope parent, Kind kind, Shared shared, int parentLimit) {
    this.parent = parent;
    this.routine = parent == null ? null : parent.routine;
    this.kind = kind;
    this.shared = shared;
    this.parentLimit = parentLimit;
    this.affectsAssertions = parent == null || parentLimit != Integer.MAX_VALUE;
    this.assertedNamesSeen = shared.assertedNames.size();
  }

  public static Scope file(Dialect dialect, Consumer<Entry> listener) {
    var shared = new Shared();
    shared.onDeclaration = listener;
    shared.isC = dialect == Dialect.C;
    return new Scope(null, Kind.FILE, shared, Integer.MAX_VALUE);
  }

  public Scope child(Kind childKind) {
    return new Scope(this, childKind, shared, Integer.MAX_VALUE);
  }

  public Scope frozen() {
    return new Scope(this, Kind.BLOCK, shared, shared.sequence);
  }

  /** The scope of the types declared in an aggregate's body. */
  public Scope bodyOf(Aggregate aggregate) {
    Scope body = child(Kind.AGGREGATE);
    body.owner = aggregate;
    return body;
  }

  /** The outermost scope of a function's body. */
  public Scope bodyOf(Routine function) {
    Scope body = child(Kind.BLOCK);
    body.routine = function;
    body.affectsAssertions = !function.type().forall().isEmpty();
    return body;
  }

  /** The same declarations, for code that is placed in a function further out. */
  public Scope within(@Nullable Routine outer) {
    Scope view = child(Kind.BLOCK);
    view.routine = outer;
    return view;
  }

  /** The function that this scope lies in. */
  @Nullable
  public Routine routine() {
    return routine;
  }

  public Kind kind() {
    return kind;
  }

  /** The aggregate whose body this is. */
  @Nullable
  public Aggregate owner() {
    return owner;
  }

  /** The nearest file or block scope, or with {@code orAggregate} also an aggregate's. */
  public Scope home(boolean orAggregate) {
    boolean passes =
        kind == Kind.CLAUSE || (kind == Kind.AGGREGATE && (!orAggregate || shared.isC));
    return passes && parent != null ? parent.home(orAggregate) : this;
  }

  /** The names of the functions that this block defines, whose prototypes are therefore nested. */
  public Set<String> nestedFunctions() {
    return nestedFunctions;
  }

  public void setNestedFunctions(Set<String> names) {
    nestedFunctions = names;
  }

  /** The entry of this very scope that has the same signature. */
  @Nullable
  public Entry redeclared(Entry entry) {
    List<Entry> bucket = declaredHere(Key.of(entry));
    if (bucket.isEmpty()) {
      return null;
    }
    signatures.putIfAbsent(bucket.getFirst().signature(), bucket.getFirst());
    return signatures.get(entry.signature());
  }

  /** Adds an entry, which hides any of this scope with the same signature. */
  public void declare(Entry entry) {
    entry.setSequence(++shared.sequence);
    if (kind != Kind.CLAUSE) {
      shared.onDeclaration.accept(entry);
    }
    Entry earlier = redeclared(entry);
    if (earlier != null) {
      earlier.hideFrom(entry.sequence());
    }
    Key key = Key.of(entry);
    List<Entry> bucket = values.computeIfAbsent(key, _ -> new OverloadSet()).all();
    if (!bucket.isEmpty()) {
      signatures.put(entry.signature(), entry);
    }
    bucket.add(entry);
    if (key instanceof Key.Head || shared.assertedNames.contains(entry.name())) {
      keepMemoryIf(memory != null && memory.survives(entry));
    }
  }

  /** The entries of this very scope under a name. */
  public List<Entry> declaredHere(String name) {
    return declaredHere(new Key.Name(name));
  }

  private List<Entry> declaredHere(Key key) {
    OverloadSet set = values.get(key);
    return set == null ? List.of() : set.all();
  }

  public boolean hasDeclared(String name, Span at) {
    return declaredHere(name).stream().anyMatch(entry -> entry.at().equals(at));
  }

  public List<Entry> allDeclaredHere() {
    return values.values().stream()
        .flatMap(set -> set.all().stream())
        .sorted(Comparator.comparingInt(Entry::sequence))
        .toList();
  }

  /** Every visible entry under a name or head. In Cforall, only an equal signature hides. */
  public List<Entry> lookup(String name) {
    return lookup(new Key.Name(name), null);
  }

  public List<Entry> lookup(Key key) {
    return lookup(key, null);
  }

  /** The latest of the innermost declarations of a name in a function, if it hides every type. */
  @Nullable
  public Entry hidingLocal(String name) {
    var key = new Key.Name(name);
    for (Scope scope = this; scope != null && scope.routine != null; scope = scope.parent) {
      OverloadSet set = scope.values.isEmpty() ? null : scope.values.get(key);
      if (set != null) {
        return set.all().getLast().hidesEveryType() ? set.all().getLast() : null;
      }
    }
    return null;
  }

  /** As {@link #lookup(Key)}, but it may leave out functions that need a struct not among these. */
  public List<Entry> lookup(Key key, @Nullable Set<Aggregate> structs) {
    var found = new ArrayList<Entry>(2);
    int limit = Integer.MAX_VALUE;
    for (Scope scope = this;
        scope != null && (found.isEmpty() || !shared.isC);
        scope = scope.parent) {
      OverloadSet set = scope.values.isEmpty() ? null : scope.values.get(key);
      if (set != null) {
        addVisible(structs == null ? set.all() : set.taking(structs), limit, found);
      }
      limit = Math.min(limit, scope.parentLimit);
    }
    return found;
  }

  /** Every visible constructor, destructor or assignment, whatever its first parameter. */
  public List<Entry> lookupUnderEveryHead(Operator operator) {
    var heads = new LinkedHashSet<Key>();
    for (Scope scope = this; scope != null; scope = scope.parent) {
      for (Entry entry : scope.allDeclaredHere()) {
        if (entry.operator() == operator) {
          heads.add(Key.of(entry));
        }
      }
    }
    var found = new ArrayList<Entry>();
    for (Key head : heads) {
      lookup(head).stream().filter(entry -> entry.operator() == operator).forEach(found::add);
    }
    return found;
  }

  private static void addVisible(List<Entry> bucket, int limit, List<Entry> found) {
    Set<Signature> inner = found.isEmpty() ? Set.of() : new HashSet<>();
    for (int index = found.size() - 1; index >= 0; index--) {
      inner.add(found.get(index).signature());
    }
    for (Entry entry : bucket) {
      if (entry.isVisibleAt(limit) && (inner.isEmpty() || !inner.contains(entry.signature()))) {
        found.add(entry);
      }
    }
  }

  /** Every name of a value or type that is declared here or further out, for suggestions. */
  public List<String> allNames() {
    var names = parent == null ? new ArrayList<String>() : parent.allNames();
    for (Key key : values.keySet()) {
      if (key instanceof Key.Name(String name)) {
        names.add(name);
      }
    }
    return names;
  }

  public void declareType(String name, Type type) {
    types.put(name, new Numbered<>(type, ++shared.sequence));
  }

  /** Makes a typedef of this scope generic. */
  public void parameterize(String name, TypeParameters parameters) {
    typeParameters.put(name, parameters);
  }

  @Nullable
  public TypeParameters parametersOf(String name) {
    return typeParameters.get(name);
  }

  public void declareTag(String name, Tag tag) {
    if (tagHere(name) != tag) {
      tags.put(name, new Numbered<>(tag, ++shared.sequence));
    }
  }

  public void declareTrait(String name, Forall trait) {
    traits.put(name, new Numbered<>(trait, ++shared.sequence));
  }

  @Nullable
  public Type typeHere(String name) {
    return visible(types.get(name), Integer.MAX_VALUE);
  }

  @Nullable
  public Tag tagHere(String name) {
    return visible(tags.get(name), Integer.MAX_VALUE);
  }

  /** The nearest scope in which the name is a type or, unless {@code tagOnly}, a tag. */
  @Nullable
  public Scope declaring(String name, boolean tagOnly) {
    int limit = Integer.MAX_VALUE;
    for (Scope scope = this; scope != null; scope = scope.parent) {
      if ((!tagOnly && visible(scope.types.get(name), limit) != null)
          || ((tagOnly || !shared.isC) && visible(scope.tags.get(name), limit) != null)) {
        return scope;
      }
      limit = Math.min(limit, scope.parentLimit);
    }
    return null;
  }

  @Nullable
  public Tag tag(String name) {
    Scope scope = declaring(name, true);
    return scope == null ? null : scope.tagHere(name);
  }

  @Nullable
  public Forall trait(String name) {
    Scope scope = declaringTrait(name);
    return scope == null ? null : visible(scope.traits.get(name), Integer.MAX_VALUE);
  }

  @Nullable
  public Scope declaringTrait(String name) {
    if (traits.containsKey(name)) {
      return this;
    }
    return parent == null ? null : parent.declaringTrait(name);
  }

  @Nullable
  private static <T> T visible(@Nullable Numbered<T> numbered, int limit) {
    return numbered == null || numbered.sequence > limit ? null : numbered.value;
  }

  /** Notes a name that some assertion asks for; only such names can change a remembered result. */
  public void noteAsserted(String name) {
    shared.assertedNames.add(name);
  }

  /** Notes that a struct has got its members, and with them its size and generated functions. */
  public void noteCompleted(Aggregate aggregate) {
    keepMemoryIf(memory != null && memory.ignores(aggregate));
  }

  private void keepMemoryIf(boolean holds) {
    affectsAssertions = true;
    memory = holds ? memory : null;
  }

  /** Assertion results that hold here. */
  public ScopeMemory memory() {
    Scope keeper = remembering();
    if (keeper.memory == null) {
      keeper.memory = new ScopeMemory();
    }
    return keeper.memory;
  }

  /** The nearest scope that can change the results of assertions. */
  public Scope remembering() {
    if (!affectsAssertions && assertedNamesSeen != shared.assertedNames.size()) {
      assertedNamesSeen = shared.assertedNames.size();
      for (Key key : values.keySet()) {
        affectsAssertions |=
            key instanceof Key.Name(String name) && shared.assertedNames.contains(name);
      }
    }
    return affectsAssertions || parent == null ? this : parent.remembering();
  }

  public Scope file() {
    return parent == null ? this : parent.file();
  }

  /** Whether the unit has so far named a type that points to a polymorphic function. */
  public boolean hasPolymorphicPointers() {
    return shared.hasPolymorphicPointers;
  }

  public void notePolymorphicPointer() {
    shared.hasPolymorphicPointers = true;
  }

  /** Whether the unit is a C file. */
  public boolean isC() {
    return shared.isC;
  }

  public LibraryItems items() {
    return shared.items;
  }

  public TagTable tags() {
    return shared.tags;
  }

  public void declare(TypeVariable variable, Span at) {
    if (variable.kind() == TypeVariable.Kind.DIMENSION) {
      declare(Entry.alias(at, variable.name(), new Term.Dimension(variable)));
    } else {
      declareType(variable.name(), variable);
    }
  }

  /** Makes a function's clause visible to its body. */
  public List<Assumption> assume(Forall clause) {
    for (TypeVariable variable : clause.variables()) {
      declare(variable, Span.BUILT_IN);
    }
    var assumptions = new ArrayList<Assumption>();
    for (Assertion assertion : clause.assertions()) {
      assumptions.add(new Assumption(assertion));
      declare(Entry.of(Entry.Kind.ASSUMED, assumptions.getLast(), assertion.type()));
    }
    return assumptions;
  }
}

package boxwood.driver;

/** The entry point that the launcher starts. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Subprocesses.prepareEarly();
    var driver = new Driver(Installation.fromLauncher(), Caller.fromLauncher());
    System.exit(driver.run(RawText.arguments(arguments)));
  }
}

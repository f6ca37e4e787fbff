// The twin of hello.cfa.
#include <iostream>

int main() {
  std::cout << "Hello, world!" << std::endl;
}

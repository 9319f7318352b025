#include <stdio.h>

int main(void)
{
    fputs("gpumem: no commands yet\n", stderr);
    return 2;
}

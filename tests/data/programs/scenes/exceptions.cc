// C++ exceptions, and a name to demangle.
#include "scene.h"

namespace shop
{
struct Guard {
    FRAME ~Guard()
    {
        SPIN(2);
    }
};

FRAME static void in_refuse(int code)
{
    SPIN(1);
    throw code;
}

FRAME static void in_guarded()
{
    Guard guard;
    in_refuse(7);
}
} // namespace shop

FRAME static void in_exceptions()
{
    for (int i = 0; i < 2; i++) {
        try {
            shop::in_guarded();
        } catch (int) {
            SPIN(3);
        }
    }
}

int main(int argc, char **argv)
{
    PLAY(exceptions);
    SPIN(1);
    return 0;
}

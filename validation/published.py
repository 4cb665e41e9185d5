"""The published values that the cases are compared with."""

from typing import Any

# The lid-driven cavity, by Re: u(y) on the line x = 0.5, and v(x) on the line y = 0.5.
CAVITY = {
    # Ghia, Ghia and Shin, J. Comput. Phys. 48 (1982), tables I and II.
    100: (
        {
            0.0547: -0.03717,
            0.0625: -0.04192,
            0.0703: -0.04775,
            0.1016: -0.06434,
            0.1719: -0.1015,
            0.2813: -0.15662,
            0.4531: -0.2109,
            0.5: -0.20581,
            0.6172: -0.13641,
            0.7344: 0.00332,
            0.8516: 0.23151,
            0.9531: 0.68717,
            0.9609: 0.73722,
            0.9688: 0.78871,
            0.9766: 0.84123,
        },
        {
            0.0625: 0.09233,
            0.0703: 0.10091,
            0.0781: 0.1089,
            0.0938: 0.12317,
            0.1563: 0.16077,
            0.2266: 0.17507,
            0.2344: 0.17527,
            0.5: 0.05454,
            0.8047: -0.24533,
            0.8594: -0.22445,
            0.9063: -0.16914,
            0.9453: -0.10313,
            0.9531: -0.08864,
            0.9609: -0.07391,
            0.9688: -0.05906,
        },
    ),
    # Botella and Peyret, Computers & Fluids 27 (1998), mirrored so that the lid moves toward +x.
    1000: (
        {
            0.0547: -0.1812881,
            0.0625: -0.20233,
            0.0703: -0.2228955,
            0.1016: -0.3004561,
            0.1719: -0.3885691,
            0.2813: -0.2803696,
            0.4531: -0.1081999,
            0.5: -0.0620561,
            0.6172: 0.0570178,
            0.7344: 0.1886747,
            0.8516: 0.3372212,
            0.9531: 0.4723329,
            0.9609: 0.5169277,
            0.9688: 0.5808359,
            0.9766: 0.6644227,
        },
        {
            0.0625: 0.2807056,
            0.0703: 0.2962703,
            0.0781: 0.3099097,
            0.0938: 0.3330442,
            0.1563: 0.3769189,
            0.2266: 0.3339924,
            0.2344: 0.3253592,
            0.5: 0.0257995,
            0.8047: -0.3202137,
            0.8594: -0.4264545,
            0.9063: -0.5264392,
            0.9453: -0.4103754,
            0.9531: -0.3553213,
            0.9609: -0.2936869,
            0.9688: -0.2279225,
        },
    ),
}

# The heated cavity's mean Nusselt number, by Ra.
# De Vahl Davis, Int. J. Numer. Meth. Fluids 3 (1983).
NUSSELT = {1e3: 1.118, 1e4: 2.243, 1e5: 4.519, 1e6: 8.800}

# Schäfer and Turek, Notes on Numerical Fluid Mechanics 52 (1996): the middles of their intervals
# for the drag coefficient at Re 20 and its peak at Re 100, and their interval for the Strouhal
# number.
STEADY_DRAG = 5.58
PEAK_DRAG = 3.23
STROUHAL = (0.295, 0.305)

# A sphere's drag coefficient at Re 100. Fornberg, J. Fluid Mech. 190 (1988).
SPHERE_DRAG = 1.0852

# The coefficients of drag and added mass of a cylinder that oscillates at Re 100 and KC 5.
# Dütsch, Durst, Becker and Lienhart, J. Fluid Mech. 360 (1998), table 1, set C.
OSCILLATING_CYLINDER = (2.09, 1.45)

# The Taylor–Green vortex at Re 1600: energy and −dE/dt by time, and the latter's peak, from the
# 512³ spectral solution in Wang et al., Int. J. Numer. Meth. Fluids 72 (2013), case C3.5.
TAYLOR_GREEN = {
    0.0: (0.125, 0.000468743),
    0.5: (0.124764, 0.000480246),
    1.0: (0.124515, 0.000518821),
    1.5: (0.124239, 0.000591184),
    2.0: (0.123917, 0.000707564),
    2.5: (0.123522, 0.000880895),
    3.0: (0.123024, 0.00112652),
    3.5: (0.122379, 0.00147698),
    4.0: (0.121508, 0.00206624),
    4.5: (0.120241, 0.0030612),
    5.0: (0.118436, 0.0041271),
    5.5: (0.116171, 0.00487154),
    6.0: (0.113581, 0.00553099),
    6.5: (0.110563, 0.00662507),
    7.0: (0.107025, 0.00736477),
    7.5: (0.103043, 0.00872999),
    8.0: (0.0982899, 0.0103729),
    8.5: (0.0927022, 0.0119207),
    9.0: (0.0864039, 0.0128545),
    9.5: (0.0802313, 0.0117293),
    10.0: (0.0744792, 0.0112721),
}
PEAK_DISSIPATION = 0.0128575

# A cylinder at a fixed temperature, at Re 40 and Pr 0.7: the mean of Paramane and Sharma, Int. J.
# Heat Mass Transfer 52 (2009), and Bharti, Chhabra and Eswaran, Heat Mass Transfer 43 (2007).
CYLINDER_NUSSELT = (3.2465 + 3.2825) / 2

# ten Cate, Nieuwstad, Derksen and Van den Akker, Phys. Fluids 14 (2002), case E4. The peak is
# 0.955 × 0.128 m/s, from their Tables I and II. The speeds by time are read from their figure.
SETTLING_PEAK = 0.1222
SETTLING = {
    0.0434: 0.0331, 0.0937: 0.0505, 0.1558: 0.0678, 0.2475: 0.0909, 0.4665: 0.1117,
    0.5907: 0.1188, 0.7859: 0.1229, 0.9575: 0.1232, 1.0877: 0.1209, 1.1469: 0.1126,
}  # fmt: skip

# Shiels, Leonard and Roshko, J. Fluids Struct. 15 (2001), Table 2, at m* = 5 and k* = 9.88: the
# amplitude in diameters.
SPRING_AMPLITUDE = 0.57

# Comte-Bellot and Corrsin, J. Fluid Mech. 48 (1971), Table 3: the spectrum in cm³/s² by the
# wavenumber in 1/cm, at the stations t U/M = 42, 98 and 171.
GRID_SPECTRA = {
    42: {
        0.2: 129, 0.25: 230, 0.3: 322, 0.4: 435, 0.5: 457, 0.7: 380, 1: 270, 1.5: 168, 2: 120,
        2.5: 89.0, 3: 70.3, 4: 47.0,
    },
    98: {
        0.2: 106, 0.25: 196, 0.3: 195, 0.4: 202, 0.5: 168, 0.7: 127, 1: 79.2, 1.5: 47.8, 2: 34.6,
        2.5: 28.6, 3: 23.1, 4: 14.3,
    },
    171: {
        0.15: 49.7, 0.2: 92.0, 0.25: 120, 0.3: 125, 0.4: 98.0, 0.5: 81.5, 0.7: 60.2, 1: 39.4,
        1.5: 24.1, 2: 16.5, 2.5: 12.5, 3: 9.12, 4: 5.62,
    },
}  # fmt: skip


def dean_friction(reynolds: float) -> float:
    """Of a channel, by its bulk velocity and its height. Dean, J. Fluids Eng. 100 (1978)."""
    return float(0.073 * reynolds**-0.25)


def mccaffrey_speed(z: Any, power: float) -> Any:
    """On the axis of a fire's plume, z m above a burner of `power` kW, where z/power^0.4 > 0.2.
    McCaffrey, NBSIR 79-1910 (1979)."""
    return 1.12 * power**0.2 * (z / power**0.4) ** (-1 / 3)


def mccaffrey_warming(z: Any, power: float) -> Any:
    """Likewise, in K."""
    return 21.6 * (z / power**0.4) ** (-5 / 3)


def puffing_frequency(diameter: float) -> float:
    """Cetegen and Ahmed, Combust. Flame 93 (1993)."""
    return float(1.5 / diameter**0.5)

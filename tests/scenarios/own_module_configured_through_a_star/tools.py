settings = {}

def configure(a):
    settings['a'] = a

def weight():
    return settings['a']
